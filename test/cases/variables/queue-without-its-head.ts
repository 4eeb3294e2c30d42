// expect: data-bound warning
// The filter drops the first item at least.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => ({ q: s.q.filter((x) => x !== s.q[0]) }),
  },
  edges: { work: (s) => (s.q.length > 0 ? "work" : END) },
});
