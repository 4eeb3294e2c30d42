// expect: ok
// A refund that is too large is set to what was paid.
import { END, state, value } from "graphc";

const S = state({ paid: value(0), refund: value(0), fee: value(0) });

export default S.graph({
  start: (s) => (s.refund > s.paid ? "cap" : "refund"),
  nodes: { cap: (s) => ({ refund: s.paid }), refund: () => {} },
  edges: { cap: "refund", refund: END },
  rules: { refund: { when: (s) => s.refund <= s.paid } },
});
