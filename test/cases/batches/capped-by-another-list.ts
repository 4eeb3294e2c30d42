// expect: unbounded-loop
// The other list may be shorter.
import { END, state, value } from "graphc";

export default state({ items: value<string[]>([]), offset: value(0), other: value<string[]>([]) }).graph({
  input: ["items", "other"],
  start: "batch",
  nodes: { batch: (s) => ({ offset: Math.min(s.offset + 10, s.other.length) }) },
  edges: { batch: (s) => (s.offset < s.items.length ? "batch" : END) },
});
