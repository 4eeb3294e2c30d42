// expect: ok
// bounds: steps=6 cheap=3 strong=2 giveUp=1
// Taking an `else` costs no step.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "cheap",
  nodes: {
    cheap: { run: () => ({ log: ["done"] }), limit: { max: 3, else: "strong" } },
    strong: { run: () => ({ log: ["done"] }), limit: { max: 2, else: "giveUp" } },
    giveUp: () => ({ log: ["done"] }),
  },
  edges: {
    cheap: (_, run) => (run.context.decide() ? "cheap" : END),
    strong: (_, run) => (run.context.decide() ? "cheap" : END),
    giveUp: END,
  },
});
