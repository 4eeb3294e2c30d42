// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export const settings = {
  max: 3,
  allow(max: number) {
    this.max = max;
  },
};

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= settings.max ? END : "work") },
});
