// expect: ok
// The table sends only paid and shipped orders to the refund.
import { END, state, value } from "graphc";

const S = state({ status: value<"paid" | "shipped" | "disputed" | "refunded">("paid") });

export default S.graph({
  start: { route: (s) => s.status, to: { paid: "refund", shipped: "refund", disputed: END, refunded: END } },
  nodes: { refund: () => {} },
  edges: { refund: END },
  rules: { refund: { when: (s) => s.status !== "disputed" && s.status !== "refunded" } },
});
