// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      let n = s.n;
      return { n: n++ };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
