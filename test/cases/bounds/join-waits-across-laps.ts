// expect: ok
// bounds: steps=5 head=3 fork=1 meet=1
// `meet` waits for `head`, whose branch the limit of `fork` then ends.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "head",
  nodes: {
    head: () => ({ log: ["done"] }),
    fork: { run: () => ({ log: ["done"] }), limit: { max: 1, else: END } },
    meet: { join: true, run: () => ({ log: ["done"] }) },
  },
  edges: { head: "fork", fork: ["head", "meet"], meet: "head" },
});
