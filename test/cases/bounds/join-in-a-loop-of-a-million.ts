// expect: ok
// bounds: steps=5000000 short=1000000 meet=1000000
// Too many states to explore, and a lap still takes as long as its longer branch.
import { append, END, state, sum } from "graphc";

const S = state({ log: append<string>(), laps: sum() });

export default S.graph({
  start: "fork",
  nodes: {
    fork: () => ({ log: ["done"] }),
    short: () => ({ log: ["done"] }),
    long: () => ({ log: ["done"] }),
    longer: () => ({ log: ["done"] }),
    meet: { join: true, run: () => ({ laps: 1 }) },
    check: () => ({ log: ["done"] }),
  },
  edges: {
    fork: ["short", "long"],
    short: "meet",
    long: "longer",
    longer: "meet",
    meet: "check",
    check: (s) => (s.laps < 1_000_000 ? "fork" : END),
  },
});
