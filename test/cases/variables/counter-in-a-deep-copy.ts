// expect: ok
// bounds: work=3
// The copy is counted up, and written back.
import { END, state, value } from "graphc";

const S = state({ m: value({ a: { n: 0 } }) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      const m = structuredClone(s.m);
      m.a.n++;
      return { m };
    },
  },
  edges: { work: (s) => (s.m.a.n < 3 ? "work" : END) },
});
