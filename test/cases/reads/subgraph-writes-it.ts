// expect: ok
// Every run of the child writes it.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

const child = S.graph({
  start: "write",
  nodes: { write: () => ({ draft: "text" }) },
  edges: { write: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child }, read: (s) => ({ log: [s.draft] }) },
  edges: { sub: "read", read: END },
});
