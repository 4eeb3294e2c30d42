// expect: unbounded-loop
// The counter of the outer loop does not end the inner one.
import { END, state, sum } from "graphc";

const S = state({ outer: sum() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "plan",
  nodes: { plan: () => ({ outer: 1 }), work: () => {} },
  edges: { plan: "work", work: (s, run) => (run.context.decide() ? "work" : s.outer < 3 ? "plan" : END) },
});
