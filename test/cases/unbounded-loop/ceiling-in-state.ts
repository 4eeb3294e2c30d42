// expect: unbounded-loop
// says: run-time value
import { END, state, sum, value } from "graphc";

const S = state({ n: sum(), max: value(3) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= s.max ? END : "work") },
});
