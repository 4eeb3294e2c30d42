// expect: ok
// The parent writes it first.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

const child = S.graph({
  start: "read",
  nodes: { read: (s) => ({ log: [s.draft] }) },
  edges: { read: END },
});

export default S.graph({
  start: "write",
  nodes: { write: () => ({ draft: "text" }), sub: { graph: child } },
  edges: { write: "sub", sub: END },
});
