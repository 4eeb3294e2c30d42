// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      let n = 1;
      let m = 0;
      [n, m] = [m, n];
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
