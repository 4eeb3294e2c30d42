// expect: ok
// Every lap passes the router that stops once `run.step` is over 20.
import { END, state, value } from "graphc";

type Action = { kind: "click" | "type" | "stop"; target: string };
const S = state({ goal: value<string>(), page: value(""), action: value<Action>() }).context<{
  decide: (goal: string, page: string) => Promise<Action>;
  browser: { perform(kind: string, target: string): Promise<string> };
}>();

export default S.graph({
  input: ["goal"],
  start: "think",
  nodes: {
    think: async (s, { context }) => ({ action: await context.decide(s.goal, s.page) }),
    act: async ({ action }, { context }) => ({
      page: await context.browser.perform(action.kind, action.target),
    }),
  },
  edges: {
    think: (s, { step }) => (step > 20 || s.action.kind === "stop" ? END : "act"),
    act: "think",
  },
});
