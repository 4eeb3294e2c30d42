// expect: unbounded-loop
// says: run-time value
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ max: number }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s, run) => (s.n >= run.context.max ? END : "work") },
});
