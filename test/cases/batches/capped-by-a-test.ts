// expect: data-bound
// The same, with no `Math.min`.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: s.offset + 10 < s.items.length ? s.offset + 10 : s.items.length }) },
  edges: { batch: (s) => (s.offset < s.items.length ? "batch" : END) },
});
