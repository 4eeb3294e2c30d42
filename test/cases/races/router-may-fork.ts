// expect: write-conflict warning
// Only one answer of the router runs both.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? ["a", "b"] : "a"),
  nodes: { a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { a: END, b: END },
});
