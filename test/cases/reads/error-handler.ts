// expect: read-before-write warning
// A node that fails has written nothing.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: "write",
  nodes: { write: { run: () => ({ draft: "text" }), onError: "read" }, read: (s) => ({ log: [s.draft] }) },
  edges: { write: "read", read: END },
});
