// expect: route-mismatch
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: { route: (_s, run) => (run.context.ok() ? "yes" : "noo"), to: { yes: "a", no: "b" } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
