// expect: unbounded-loop
// says: cannot follow
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ cost: () => number }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: run.context.cost() }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
