// expect: ok
// The router and the rule test the same optional path.
import { END, state, value } from "graphc";

const S = state({ order: value<{ total: number; review?: { isApproved: boolean } }>({ total: 0 }) });

export default S.graph({
  start: (s) => (s.order.review?.isApproved ? "ship" : END),
  nodes: { ship: () => {} },
  edges: { ship: END },
  rules: { ship: { when: (s) => s.order.review?.isApproved === true } },
});
