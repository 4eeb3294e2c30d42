// expect: unbounded-loop
// The clamp holds the counter just short of its test.
import { END, state, value } from "graphc";

export default state({ n: value(1e6) }).graph({
  start: "work",
  nodes: { work: (s) => ({ n: Math.max(0, s.n - 1) }) },
  edges: { work: (s) => (s.n < 0 ? END : "work") },
});
