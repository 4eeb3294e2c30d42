// expect: unbounded-loop
// says: equality
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s) => {
      switch (s.n) {
        case 3:
          return END;
        default:
          return "work";
      }
    },
  },
});
