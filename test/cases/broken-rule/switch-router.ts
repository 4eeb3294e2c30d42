// expect: ok
// Each case of the switch that refunds is one that the rule allows.
import { END, state, value } from "graphc";

const S = state({ status: value<"paid" | "shipped" | "disputed" | "refunded">("paid") });

export default S.graph({
  start: (s) => {
    switch (s.status) {
      case "refunded":
        return END;
      case "disputed":
        return "escalate";
      case "paid":
      case "shipped":
        return "refund";
    }
  },
  nodes: { refund: () => ({ status: "refunded" as const }), escalate: () => {} },
  edges: { refund: END, escalate: END },
  rules: { refund: { when: (s) => ["paid", "shipped"].includes(s.status) } },
});
