// expect: unbounded-loop
// The record need not hold that key, whatever its type says.
import { END, state, value } from "graphc";
const t = (x: unknown) => x === undefined;
const S = state({ t: value<{ a: 1 } | undefined>(), q: value<Record<string, { a: 1 }>>({}) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const { best } = s.q;
      return { t: best };
    },
  },
  edges: { work: (s) => (t(s.t) ? "work" : END) },
});
