// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare const box: { last: { n: number } };

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { n: 1 };
      box.last = update;
      box.last.n = 0;
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
