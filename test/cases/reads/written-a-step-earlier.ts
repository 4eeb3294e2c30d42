// expect: ok
// A parallel branch has written it by then.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: ["wait", "write"],
  nodes: { wait: () => {}, read: (s) => ({ log: [s.draft] }), write: () => ({ draft: "text" }) },
  edges: { wait: "read", read: END, write: END },
});
