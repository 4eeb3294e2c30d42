// expect: ok
// bounds: steps=2000001 a=1000000 b=1000000 last=1
// Too many states to explore.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "a",
  nodes: {
    a: { run: () => ({ log: ["done"] }), limit: { max: 1_000_000, else: "last" } },
    b: () => ({ log: ["done"] }),
    last: () => ({ log: ["done"] }),
  },
  edges: { a: "b", b: "a", last: END },
});
