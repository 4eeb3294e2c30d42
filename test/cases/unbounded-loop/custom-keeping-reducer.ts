// expect: unbounded-loop
import { END, reducer, state } from "graphc";

const S = state({ n: reducer((a: number, b: number) => Math.max(a, b), 0) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
