// expect: data-bound warning
// The test is on the difference between a length and an index.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]), i: value(0) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => ({ i: s.i + 1 }),
  },
  edges: { work: (s) => (s.q.length - s.i > 0 ? "work" : END) },
});
