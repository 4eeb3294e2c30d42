// expect: unbounded-loop
// says: NaN
import { END, state, sum, value } from "graphc";

export default state({ max: value(3), n: sum() }).graph({
  input: ["max"],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= Math.min(s.max, 10) ? END : "work") },
});
