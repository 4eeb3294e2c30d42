// expect: runs-twice warning
// says: meet
// What follows `meet` runs twice for the same reason.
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
    extra: () => ({ log: ["done"] }),
    last: () => ({ log: ["done"] }),
  },
  edges: {
    fork: ["short", "long"],
    short: "meet",
    long: "longer",
    longer: "meet",
    meet: (_, run) => (run.context.decide() ? "extra" : "last"),
    extra: "last",
    last: END,
  },
});
