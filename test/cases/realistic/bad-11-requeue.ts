// expect: unbounded-loop
// A step that fails goes to the back of the plan, which then does not shrink.
import { append, END, state, value } from "graphc";

const S = state({
  goal: value<string>(),
  plan: value<string[]>([]),
  done: append<string>(),
}).context<{
  planner: (goal: string) => Promise<string[]>;
  exec: (step: string) => Promise<boolean>;
}>();
const next = S.router((s) => (s.plan.length > 0 ? "execute" : END));

export default S.graph({
  input: ["goal"],
  start: "plan",
  nodes: {
    plan: async (s, r) => ({ plan: (await r.context.planner(s.goal)).slice(0, 5) }),
    execute: async (s, r) => {
      const [head, ...rest] = s.plan;
      const ok = await r.context.exec(head);
      if (!ok) rest.push(head);
      return { plan: rest, done: ok ? [head] : [] };
    },
  },
  edges: { plan: next, execute: next },
});
