// expect: ok
// The caller must give it.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  input: ["draft"],
  start: "read",
  nodes: { read: (s) => ({ log: [s.draft] }) },
  edges: { read: END },
});
