// expect: ok
// bounds: steps=12 fork=3 meet=3
// The join makes one lap of the two branches.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "fork",
  nodes: {
    fork: { run: () => ({ log: ["done"] }), limit: { max: 3, else: END } },
    short: () => ({ log: ["done"] }),
    long: () => ({ log: ["done"] }),
    longer: () => ({ log: ["done"] }),
    meet: { join: true, run: () => ({ log: ["done"] }) },
  },
  edges: {
    fork: ["short", "long"],
    short: "meet",
    long: "longer",
    longer: "meet",
    meet: (_, run) => (run.context.decide() ? "fork" : END),
  },
});
