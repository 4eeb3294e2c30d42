// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: Number(run.context.ok()) }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
