// expect: read-before-write error
// The child reads what its parent writes later.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

const child = S.graph({
  start: "read",
  nodes: { read: (s) => ({ log: [s.draft] }) },
  edges: { read: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child }, write: () => ({ draft: "text" }) },
  edges: { sub: "write", write: END },
});
