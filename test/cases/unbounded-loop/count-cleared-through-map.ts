// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { n: 1 };
      const all = new Map([["a", update]]);
      all.get("a")!.n = 0;
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
