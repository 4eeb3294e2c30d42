// expect: write-conflict warning
// Whether the fork is reached hangs on a router.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? "fork" : END),
  nodes: { fork: () => {}, a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { fork: ["a", "b"], a: END, b: END },
});
