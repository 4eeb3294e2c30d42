// expect: unbounded-loop
// The list stays ahead.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.items.length), items: [...s.items, "more"] }) },
  edges: { batch: (s) => (s.offset < s.items.length ? "batch" : END) },
});
