// expect: read-before-write error
// Nothing has run yet, and the field is no required input.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: (s) => (s.draft.includes("ok") ? END : "write"),
  nodes: { write: () => ({ draft: "text" }) },
  edges: { write: END },
});
