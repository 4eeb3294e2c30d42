// expect: read-before-write warning
// The read is on the side where nothing was written.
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
  edges: { write: (s) => (s.ready ? END : "read"), read: END },
});
