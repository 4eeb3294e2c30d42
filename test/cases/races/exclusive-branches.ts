// expect: ok
// The router picks one writer.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? "a" : "b"),
  nodes: { a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { a: END, b: END },
});
