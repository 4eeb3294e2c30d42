// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: run.context.list().length + 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
