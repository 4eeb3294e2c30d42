// expect: unbounded-loop
// The record need not hold that key, whatever its type says.
import { END, state, value } from "graphc";

const S = state({ t: value<{ a: 1 } | undefined>(), q: value<Record<string, { a: 1 }>>({}) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => ({ t: s.q.best }),
  },
  edges: { work: (s) => (!s.t ? "work" : END) },
});
