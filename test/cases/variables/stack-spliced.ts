// expect: data-bound warning
// The copy loses its last item.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => {
      const q = [...s.q];
      q.splice(-1, 1);
      return { q };
    },
  },
  edges: { work: (s) => (s.q.length > 0 ? "work" : END) },
});
