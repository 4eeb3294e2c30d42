// expect: read-before-write warning
// Nothing writes it, but the read hangs on a router.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? "read" : END),
  nodes: { read: (s) => ({ log: [s.draft] }) },
  edges: { read: END },
});
