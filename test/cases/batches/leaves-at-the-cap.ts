// expect: data-bound
// The same, with the test turned round.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.items.length, s.offset + 10) }) },
  edges: { batch: (s) => (s.items.length <= s.offset ? END : "batch") },
});
