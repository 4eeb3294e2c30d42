import { END, merge, state, value } from "graphc";

export default state({ size: value<number>(), n: value(0), seen: merge<Record<string, number>>({}) }).graph({
  input: ["size"],
  start: "note",
  nodes: { note: { limit: 100_000, run: (s) => ({ n: s.n + 1, seen: { [`page ${s.n}`]: s.n } }) } },
  edges: { note: (s) => (s.n < s.size ? "note" : END) },
});
