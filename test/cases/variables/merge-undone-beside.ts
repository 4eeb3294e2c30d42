// expect: unbounded-loop
// "note" comes later by name, and writes the old count back.
import { END, merge, state } from "graphc";

export default state({ meta: merge({ n: 0, text: "" }) }).graph({
  input: [],
  start: "fork",
  nodes: {
    fork: () => {},
    count: (s) => ({ meta: { n: s.meta.n + 1 } }),
    note: (s) => ({ meta: { ...s.meta, text: "x" } }),
    meet: { join: true, run: () => {} },
  },
  edges: { fork: ["count", "note"], count: "meet", note: "meet", meet: (s) => (s.meta.n < 3 ? "fork" : END) },
});
