// expect: unbounded-loop
// The offset never gets to one more than the length.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.items.length) }) },
  edges: { batch: (s) => (s.offset < s.items.length + 1 ? "batch" : END) },
});
