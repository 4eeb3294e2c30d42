// expect: ok
// A router sees the writes of its step.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: "write",
  nodes: { write: () => ({ draft: "text" }), publish: () => ({ log: ["done"] }) },
  edges: { write: (s) => (s.draft.includes("ok") ? "publish" : END), publish: END },
});
