// expect: read-before-write warning
// The child can end without writing.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

const child = S.graph({
  start: (_, run) => (run.context.decide() ? "write" : END),
  nodes: { write: () => ({ draft: "text" }) },
  edges: { write: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child }, read: (s) => ({ log: [s.draft] }) },
  edges: { sub: "read", read: END },
});
