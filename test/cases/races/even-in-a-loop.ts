// expect: ok
// bounds: steps=9 meet=3
// Branches of one length arrive together on every lap.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "fork",
  nodes: {
    fork: { run: () => ({ log: ["done"] }), limit: { max: 3, else: END } },
    a: () => ({ log: ["done"] }),
    b: () => ({ log: ["done"] }),
    meet: () => ({ log: ["done"] }),
  },
  edges: { fork: ["a", "b"], a: "meet", b: "meet", meet: (_, run) => (run.context.decide() ? "fork" : END) },
});
