// expect: unbounded-loop
import { END, state, sum } from "graphc";

var max = 3;
if (process.env.MORE) {
  var max = Infinity;
}
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= max ? END : "work") },
});
