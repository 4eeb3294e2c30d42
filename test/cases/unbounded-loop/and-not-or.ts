// expect: unbounded-loop
// says: can go on whatever
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s, run) => (s.n >= 3 && run.context.ok() ? END : "work") },
});
