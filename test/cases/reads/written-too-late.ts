// expect: read-before-write error
// The only write comes after the read.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: "read",
  nodes: { read: (s) => ({ log: [s.draft] }), write: () => ({ draft: "text" }) },
  edges: { read: "write", write: END },
});
