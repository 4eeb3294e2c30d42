// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s) => {
      const left = 3 - s.n;
      if (left <= 0) return END;
      return "work";
    },
  },
});
