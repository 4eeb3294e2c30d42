// expect: unbounded-loop
// A short list holds the offset below 100.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.items.length) }) },
  edges: { batch: (s) => (s.offset < s.items.length || s.offset < 100 ? "batch" : END) },
});
