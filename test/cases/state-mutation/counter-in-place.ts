// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      s.n++;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
