// expect: ok
// bounds: steps=4
import { END, state, sum } from "graphc";

const S = state({ n: sum(), m: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => (run.context.ok() ? { n: 1 } : { m: 1 }) },
  edges: { work: (s) => (s.n >= 3 || s.m >= 2 ? END : "work") },
});
