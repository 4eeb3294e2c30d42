// expect: no-exit
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: s.n + 1 }) },
  edges: {
    work: (s) => {
      const copy = { ...s };
      copy.n = 0;
      return copy.n >= 3 ? END : "work";
    },
  },
});
