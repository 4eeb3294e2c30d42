// expect: broken-rule
// The refund is raised after the comparison.
import { END, state, value } from "graphc";

const S = state({ paid: value(0), refund: value(0), fee: value(0) });

export default S.graph({
  start: (s) => (s.refund > s.paid ? END : "goodwill"),
  nodes: { goodwill: (s) => ({ refund: s.refund + 5 }), refund: () => {} },
  edges: { goodwill: "refund", refund: END },
  rules: { refund: { when: (s) => s.refund <= s.paid } },
});
