// expect: ok
// bounds: steps=9 plan=3 work=6
// Later laps find the inner counter spent.
import { END, state, sum } from "graphc";

const S = state({ outer: sum(), inner: sum() });

export default S.graph({
  start: "plan",
  nodes: { plan: () => ({ outer: 1 }), work: () => ({ inner: 1 }) },
  edges: { plan: "work", work: (s) => (s.inner < 4 ? "work" : s.outer < 3 ? "plan" : END) },
});
