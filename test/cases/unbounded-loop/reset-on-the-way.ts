// expect: unbounded-loop
// says: reset on the way
import { END, overwrite, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: run.context.ok() ? overwrite(0) : 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
