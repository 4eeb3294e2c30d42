// expect: ok
// bounds: steps=15 plan=3 work=12
// Four tries for each of three plans.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "plan",
  nodes: {
    plan: { run: () => ({ log: ["done"] }), limit: { max: 3, else: END } },
    work: { run: () => ({ log: ["done"] }), limit: { max: 4, else: "plan", per: "plan" } },
  },
  edges: { plan: "work", work: "work" },
});
