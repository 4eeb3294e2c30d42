// expect: ok
// bounds: steps=3
import { END, state, sum, value, type RunOf, type StateOf, type UpdateOf } from "graphc";

const S = state({ n: sum(), text: value("") }).context<{ ask: () => Promise<string> }>();

type Work = (s: StateOf<typeof S>, run: RunOf<typeof S>) => Promise<UpdateOf<typeof S>>;
const counted =
  (fn: Work): Work =>
  async (...args) => ({ ...(await fn(...args)), n: 1 });

export default S.graph({
  start: "work",
  nodes: { work: counted(async (_s, run) => ({ text: await run.context.ask() })) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
