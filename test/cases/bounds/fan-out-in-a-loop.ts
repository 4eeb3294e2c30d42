// expect: ok
// bounds: steps=9 plan=3 work=15 check=3
// Five tasks for each of three plans.
import { append, END, send, state, sum, value } from "graphc";

const S = state({ log: append<string>(), items: value<string[]>([]), laps: sum() });

export default S.graph({
  start: "plan",
  nodes: {
    plan: () => ({ laps: 1 }),
    work: { each: (item: string) => ({ log: [item] }), limit: { max: 5, per: "plan" } },
    check: () => ({ log: ["done"] }),
  },
  edges: {
    plan: (s) => s.items.map((item) => send("work", item)),
    work: "check",
    check: (s) => (s.laps < 3 ? "plan" : END),
  },
});
