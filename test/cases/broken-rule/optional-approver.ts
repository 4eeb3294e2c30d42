// expect: ok
// A name that is truthy is not undefined.
import { END, state, value } from "graphc";

const S = state({ approver: value<string | undefined>() });

export default S.graph({
  start: "ask",
  nodes: { ask: (_s, run) => ({ approver: run.interrupt<string | undefined>("Who approves?") }), refund: () => {} },
  edges: { ask: (s) => (s.approver ? "refund" : END), refund: END },
  rules: { refund: { when: (s) => s.approver !== undefined } },
});
