// expect: ok
// The amount is a number wherever the refund is there, so the router's test and the rule's are opposites.
import { END, state, value } from "graphc";

const S = state({ refund: value<{ cents: number } | null>(null) });

export default S.graph({
  start: (s) => (!s.refund ? END : s.refund.cents > 5000 ? "approve" : "pay"),
  nodes: { approve: (s, run) => void run.interrupt(s.refund), pay: () => {} },
  edges: { approve: "pay", pay: END },
  rules: { pay: { after: "approve", unless: (s) => s.refund !== null && s.refund.cents <= 5000 } },
});
