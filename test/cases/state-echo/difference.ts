// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ cost: () => number }>();

export default S.graph({
  start: "work",
  nodes: { work: (s, run) => ({ n: run.context.cost() - s.n }) },
  edges: { work: END },
});
