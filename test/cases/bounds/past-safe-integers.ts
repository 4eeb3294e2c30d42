// expect: ok
// bounds: steps=null plan=1000000000 work=null
// No number holds 10^18 exactly.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "plan",
  nodes: {
    plan: { run: () => ({ log: ["done"] }), limit: { max: 1e9, else: END } },
    work: { run: () => ({ log: ["done"] }), limit: { max: 1e9, else: "plan", per: "plan" } },
  },
  edges: { plan: "work", work: "work" },
});
