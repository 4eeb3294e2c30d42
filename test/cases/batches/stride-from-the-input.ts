// expect: unbounded-loop
// The stride may be 0.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0), size: value(10) }).graph({
  input: ["items", "size"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + s.size, s.items.length) }) },
  edges: { batch: (s) => (s.offset < s.items.length ? "batch" : END) },
});
