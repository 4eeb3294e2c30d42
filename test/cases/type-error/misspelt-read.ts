// expect: type-error
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: s.count }) },
  edges: { work: END },
});
