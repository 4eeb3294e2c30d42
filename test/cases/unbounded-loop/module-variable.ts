// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

let max = 3;

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      max++;
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n >= max ? END : "work") },
});
