// expect: unbounded-loop
// says: no node writes
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => {} },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
