// expect: unbounded-loop
// says: run-time value
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const MAX = Number(process.env.MAX ?? 3);

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= MAX ? END : "work") },
});
