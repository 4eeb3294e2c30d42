// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n / 4 >= 1 ? END : "work") },
});
