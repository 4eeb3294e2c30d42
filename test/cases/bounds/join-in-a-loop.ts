// expect: ok
// bounds: steps=12 short=3 longer=3 meet=3
// A lap is as long as its longer branch.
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
  },
  edges: {
    fork: ["short", "long"],
    short: "meet",
    long: "longer",
    longer: "meet",
    meet: (s) => (s.laps < 3 ? "fork" : END),
  },
});
