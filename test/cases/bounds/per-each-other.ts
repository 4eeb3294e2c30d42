// expect: unbounded-loop
// says: set back
// Each limit is set back by the other node.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "a",
  nodes: {
    a: { run: () => ({ log: ["done"] }), limit: { max: 2, else: END, per: "b" } },
    b: { run: () => ({ log: ["done"] }), limit: { max: 2, else: END, per: "a" } },
  },
  edges: { a: "b", b: "a" },
});
