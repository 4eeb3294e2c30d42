// expect: read-before-write error
// The tasks of a step start from the same state.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: ["read", "write"],
  nodes: { read: (s) => ({ log: [s.draft] }), write: () => ({ draft: "text" }) },
  edges: { read: END, write: END },
});
