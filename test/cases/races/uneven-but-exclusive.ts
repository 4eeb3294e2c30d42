// expect: ok
// bounds: steps=4 meet=1
// Only one of the two ways is taken.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "fork",
  nodes: {
    fork: () => ({ log: ["done"] }),
    short: () => ({ log: ["done"] }),
    long: () => ({ log: ["done"] }),
    longer: () => ({ log: ["done"] }),
    meet: () => ({ log: ["done"] }),
  },
  edges: {
    fork: (_, run) => (run.context.decide() ? "short" : "long"),
    short: "meet",
    long: "longer",
    longer: "meet",
    meet: END,
  },
});
