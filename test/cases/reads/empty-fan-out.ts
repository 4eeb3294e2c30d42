// expect: read-before-write warning
// An empty list follows the edge with nothing written.
import { append, END, send, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>(), items: value<string[]>([]) });

export default S.graph({
  start: (s) => s.items.slice(0, 1).map((item) => send("work", item)),
  nodes: { work: { each: (item: string) => ({ draft: item }), limit: 1 }, read: (s) => ({ log: [s.draft] }) },
  edges: { work: "read", read: END },
});
