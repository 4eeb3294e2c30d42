// expect: unbounded-loop
// Half the offset never gets to the length.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0) }).graph({
  input: ["items"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.items.length) }) },
  edges: { batch: (s) => (s.offset / 2 < s.items.length ? "batch" : END) },
});
