// expect: unbounded-loop
// The limit is counted per `plan`, and its `else` leads back to `plan`, which resets it.
import { END, state, value } from "graphc";

const S = state({ goal: value<string>(), approach: value(""), solved: value(false) }).context<{
  plan: (goal: string) => Promise<string>;
  attempt: (approach: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["goal"],
  start: "plan",
  nodes: {
    plan: async (s, { context }) => ({ approach: await context.plan(s.goal) }),
    attempt: {
      limit: { max: 3, per: "plan", else: "plan" },
      run: async (s, { context }) => ({ solved: await context.attempt(s.approach) }),
    },
  },
  edges: { plan: "attempt", attempt: (s) => (s.solved ? END : "attempt") },
});
