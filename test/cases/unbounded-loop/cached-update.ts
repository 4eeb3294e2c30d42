// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const cache = new Map<string, { n: number }>();

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { n: 1 };
      cache.set("last", update);
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
