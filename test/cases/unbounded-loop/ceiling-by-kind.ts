// expect: ok
// bounds: steps=5
import { END, state, sum, value } from "graphc";

const S = state({ n: sum(), kind: value<"x" | "y">("x") }).context<{ ok: () => boolean }>();

const MAX = { x: 2, y: 5 };

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: 1, kind: run.context.ok() ? "x" : "y" }) },
  edges: { work: (s) => (s.n >= MAX[s.kind] ? END : "work") },
});
