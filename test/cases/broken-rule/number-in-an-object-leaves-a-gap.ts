// expect: broken-rule
import { END, state, value } from "graphc";
const S = state({ refund: value<{ dollars: number } | null>(null), ok: value(false) }).context<{ n: () => number }>();
const inner = S.graph({
  start: "x",
  nodes: { x: (_s, r) => (r.context.n() > 0 ? { refund: { dollars: r.context.n() } } : {}) },
  edges: { x: END },
});
export default S.graph({
  input: [],
  start: "ask",
  nodes: {
    ask: { graph: inner },
    approve: (_s, r) => ({ ok: r.interrupt<boolean>("?") }),
    log: () => {},
    pay: () => {},
  },
  edges: {
    ask: (s) => (!s.refund ? END : s.refund.dollars > 50 ? "approve" : "pay"),
    approve: (s) => (s.ok ? "log" : END),
    log: "pay",
    pay: END,
  },
  rules: { pay: { after: "approve", when: (s) => s.ok, unless: (s) => s.refund !== null && s.refund.dollars < 50 } },
});
