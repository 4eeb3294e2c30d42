// expect: read-before-write error
// Only later laps find it written.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "read",
  nodes: { read: { run: (s) => ({ log: [s.draft] }), limit: 3 }, write: () => ({ draft: "text" }) },
  edges: { read: "write", write: (_, run) => (run.context.decide() ? "read" : END) },
});
