// expect: broken-rule
// The table sends a disputed order to the refund.
import { END, state, value } from "graphc";

const S = state({ status: value<"paid" | "shipped" | "disputed" | "refunded">("paid") });

export default S.graph({
  start: { route: (s) => s.status, to: { paid: "refund", shipped: "refund", disputed: "refund", refunded: END } },
  nodes: { refund: () => {} },
  edges: { refund: END },
  rules: { refund: { when: (s) => s.status !== "disputed" && s.status !== "refunded" } },
});
