// expect: unproved-rule warning
// A sum of two fields cannot be followed.
import { END, state, value } from "graphc";

const S = state({ spent: value(0), amount: value(0) });

export default S.graph({
  start: (s) => (s.spent + s.amount <= 1000 ? "pay" : END),
  nodes: { pay: () => {} },
  edges: { pay: END },
  rules: { pay: { when: (s) => s.spent + s.amount <= 1000 } },
});
