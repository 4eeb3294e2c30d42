// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: async (_s, run) => ({ n: 1, [await run.context.ask()]: 0 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
