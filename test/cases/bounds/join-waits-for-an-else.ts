// expect: ok
// bounds: steps=2 a=1 meet=1
// The join waits for `a`, whose `else` leads to it.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: ["a", "meet"],
  nodes: {
    a: { run: () => ({ log: ["done"] }), limit: { max: 1, else: "meet" } },
    meet: { join: true, run: () => ({ log: ["done"] }) },
  },
  edges: { a: END, meet: END },
});
