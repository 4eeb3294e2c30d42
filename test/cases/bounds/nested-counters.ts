// expect: ok
// bounds: steps=15 plan=3 work=12
// The outer loop sets the inner counter back.
import { END, overwrite, state, sum } from "graphc";

const S = state({ outer: sum(), inner: sum() });

export default S.graph({
  start: "plan",
  nodes: { plan: () => ({ outer: 1, inner: overwrite(0) }), work: () => ({ inner: 1 }) },
  edges: { plan: "work", work: (s) => (s.inner < 4 ? "work" : s.outer < 3 ? "plan" : END) },
});
