// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

const count = () => ({ n: 1 });

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => (run.context.ok() ? count : undefined)?.() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
