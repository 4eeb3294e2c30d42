// expect: ok
// The first lap does not read.
import { append, END, state, sum, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>(), laps: sum() });

export default S.graph({
  start: "write",
  nodes: { write: (s) => ({ draft: s.laps > 0 ? s.draft.trim() : "text", laps: 1 }) },
  edges: { write: (s) => (s.laps < 3 ? "write" : END) },
});
