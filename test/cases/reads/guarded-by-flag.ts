// expect: ok
// The flag is set only with the field.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>(), ready: value(false) }).context<{
  decide: () => boolean;
}>();

export default S.graph({
  start: "write",
  nodes: {
    write: (_, run) => (run.context.decide() ? { draft: "text", ready: true } : { ready: false }),
    read: (s) => ({ log: [s.draft] }),
  },
  edges: { write: (s) => (s.ready ? "read" : END), read: END },
});
