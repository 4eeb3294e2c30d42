// expect: unbounded-loop
// The offset stops one short.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.items.length - 1) }) },
  edges: { batch: (s) => (s.offset < s.items.length ? "batch" : END) },
});
