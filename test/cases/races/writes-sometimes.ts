// expect: write-conflict warning
// One of the two may write nothing.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: ["a", "b"],
  nodes: { a: () => ({ best: "a" }), b: (_, run) => (run.context.decide() ? { best: "b" } : {}) },
  edges: { a: END, b: END },
});
