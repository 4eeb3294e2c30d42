// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const settings = {
  get max() {
    return Date.now();
  },
};

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= settings.max ? END : "work") },
});
