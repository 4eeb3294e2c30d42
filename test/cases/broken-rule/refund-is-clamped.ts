// expect: ok
// or: broken-rule
// The refund is the lesser of two fields. The reader does not relate `Math.min` to its arguments, so this is refused.
import { END, state, value } from "graphc";

const S = state({ paid: value(0), refund: value(0), fee: value(0) });

export default S.graph({
  start: "cap",
  nodes: { cap: (s) => ({ refund: Math.min(s.refund, s.paid) }), refund: () => {} },
  edges: { cap: "refund", refund: END },
  rules: { refund: { when: (s) => s.refund <= s.paid } },
});
