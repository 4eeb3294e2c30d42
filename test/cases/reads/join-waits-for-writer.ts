// expect: ok
// The join waits for the longer branch.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  start: ["a", "b"],
  nodes: {
    a: () => {},
    b: () => {},
    write: () => ({ draft: "text" }),
    read: { join: true, run: (s) => ({ log: [s.draft] }) },
  },
  edges: { a: "read", b: "write", write: "read", read: END },
});
