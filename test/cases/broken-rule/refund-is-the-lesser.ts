// expect: ok
// Either arm leaves the refund within what was paid.
import { END, state, value } from "graphc";

const S = state({ paid: value(0), refund: value(0), fee: value(0) });

export default S.graph({
  start: "cap",
  nodes: { cap: (s) => ({ refund: s.refund > s.paid ? s.paid : s.refund }), refund: () => {} },
  edges: { cap: "refund", refund: END },
  rules: { refund: { when: (s) => s.refund <= s.paid } },
});
