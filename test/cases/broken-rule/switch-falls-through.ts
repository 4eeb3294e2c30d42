// expect: broken-rule
// says: s.status
// A refunded order falls through to another refund.
import { END, state, value } from "graphc";

const S = state({ status: value<"paid" | "shipped" | "disputed" | "refunded">("paid") });

export default S.graph({
  start: (s) => {
    switch (s.status) {
      case "disputed":
        return "escalate";
      case "refunded":
      case "paid":
      case "shipped":
        return "refund";
    }
  },
  nodes: { refund: () => ({ status: "refunded" as const }), escalate: () => {} },
  edges: { refund: END, escalate: END },
  rules: { refund: { when: (s) => ["paid", "shipped"].includes(s.status) } },
});
