// expect: data-bound
// Each lap takes the first step off a plan of unknown length.
import { append, END, state, value } from "graphc";

const S = state({
  goal: value<string>(),
  plan: value<string[]>([]),
  done: append<[string, string]>(),
}).context<{
  planner: (goal: string) => Promise<string[]>;
  executor: (step: string) => Promise<string>;
}>();
const next = S.router((s) => (s.plan.length > 0 ? "execute" : END));

export default S.graph({
  input: ["goal"],
  start: "plan",
  nodes: {
    plan: async (s, { context }) => ({ plan: await context.planner(s.goal) }),
    execute: async (s, { context }) => {
      const [head, ...rest] = s.plan;
      const entry: [string, string] = [head, await context.executor(head)];
      return { plan: rest, done: [entry] };
    },
  },
  edges: { plan: next, execute: next },
});
