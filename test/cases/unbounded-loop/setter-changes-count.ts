// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      let n = 1;
      const box = {
        set size(next: number) {
          n = next;
        },
      };
      box.size = 0;
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
