// expect: ok
// bounds: execute=10
// The replanner may add steps for ever, so the executor has a limit.
import { append, END, state, value } from "graphc";

const S = state({
  goal: value<string>(),
  steps: value<string[]>([]),
  results: append<string>(),
}).context<{
  plan: (goal: string, results: readonly string[]) => Promise<string[]>;
  exec: (step: string) => Promise<string>;
}>();

export default S.graph({
  input: ["goal"],
  start: "plan",
  nodes: {
    plan: async (s, { context }) => ({ steps: await context.plan(s.goal, s.results) }),
    execute: {
      limit: { max: 10, else: END },
      run: async (s, { context }) => ({ results: [await context.exec(s.steps[0])] }),
    },
  },
  edges: { plan: (s) => (s.steps.length ? "execute" : END), execute: "plan" },
});
