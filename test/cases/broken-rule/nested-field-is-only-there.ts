// expect: broken-rule
// The router asks only whether there is a review.
import { END, state, value } from "graphc";

const S = state({ order: value<{ total: number; review?: { isApproved: boolean } }>({ total: 0 }) });

export default S.graph({
  start: (s) => (s.order.review ? "ship" : END),
  nodes: { ship: () => {} },
  edges: { ship: END },
  rules: { ship: { when: (s) => s.order.review?.isApproved === true } },
});
