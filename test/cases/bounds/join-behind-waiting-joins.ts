// expect: ok
// bounds: steps=5 last=1
// `a` and `b` wait for each other, and `last` must not run ahead of them.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "head",
  nodes: {
    head: { run: () => ({ log: ["done"] }), limit: { max: 1, else: END } },
    a: { join: true, run: () => ({ log: ["done"] }) },
    b: { join: true, run: () => ({ log: ["done"] }) },
    last: { join: true, run: () => ({ log: ["done"] }) },
    side: () => ({ log: ["done"] }),
  },
  edges: { head: ["a", "b", "side"], side: "last", a: "head", b: "head", last: END },
});
