// expect: ok
// Either way writes it.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? "write" : "copy"),
  nodes: { write: () => ({ draft: "text" }), copy: () => ({ draft: "copy" }), read: (s) => ({ log: [s.draft] }) },
  edges: { write: "read", copy: "read", read: END },
});
