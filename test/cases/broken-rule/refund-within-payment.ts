// expect: ok
// The router and the rule compare the same two fields, the other way round.
import { END, state, value } from "graphc";

const S = state({ paid: value(0), refund: value(0), fee: value(0) });

export default S.graph({
  start: (s) => (s.refund > s.paid ? END : "log"),
  nodes: { log: () => {}, refund: () => {} },
  edges: { log: "refund", refund: END },
  rules: { refund: { when: (s) => s.paid >= s.refund } },
});
