// expect: read-before-write warning
// The child reads only when the flag is set, which is no proof of a fault.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>(), ready: value(false) }).context<{
  decide: () => boolean;
}>();

const child = S.graph({
  start: (s) => (s.ready ? "read" : END),
  nodes: { read: (s) => ({ log: [s.draft] }) },
  edges: { read: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child, limit: 2 }, write: () => ({ draft: "text", ready: true }) },
  edges: { sub: "write", write: (_, run) => (run.context.decide() ? "sub" : END) },
});
