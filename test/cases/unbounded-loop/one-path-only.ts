// expect: unbounded-loop
// says: only some of the paths
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ ...(run.context.ok() && { n: 1 }) }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
