// expect: unbounded-loop
// `think` runs only on odd steps, so its router never sees step 20.
import { END, state, value } from "graphc";

const STEP_BUDGET = 20;
const S = state({ goal: value<string>(), page: value(""), action: value("") }).context<{
  decide: (goal: string, page: string) => Promise<string>;
  perform: (action: string) => Promise<string>;
}>();

export default S.graph({
  input: ["goal"],
  start: "think",
  nodes: {
    think: async (s, { context }) => ({ action: await context.decide(s.goal, s.page) }),
    act: async (s, { context }) => ({ page: await context.perform(s.action) }),
  },
  edges: {
    think: (s, run) => (run.step === STEP_BUDGET || s.action === "stop" ? END : "act"),
    act: "think",
  },
});
