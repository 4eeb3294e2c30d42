// expect: data-bound warning
// The slice ends one before the list does.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => ({ q: s.q.slice(0, s.q.length - 1) }),
  },
  edges: { work: (s) => (s.q.length > 0 ? "work" : END) },
});
