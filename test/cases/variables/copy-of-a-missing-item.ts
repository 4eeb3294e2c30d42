// expect: unbounded-loop
// The list may be empty, and a copy of nothing is nothing.
import { END, state, value } from "graphc";

const S = state({ t: value<{ a: string } | undefined>(), q: value<{ a: string }[]>([]) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => ({ t: structuredClone(s.q[0]) }),
  },
  edges: { work: (s) => (!s.t ? "work" : END) },
});
