// expect: data-bound warning
// The copy lacks the first item.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => ({ q: s.q.toSpliced(0, 1) }),
  },
  edges: { work: (s) => (s.q.length > 0 ? "work" : END) },
});
