// expect: ok
// bounds: billing=3 tech=3
// Both agents that hand off to each other have a limit.
import { END, goto, state, value } from "graphc";

const S = state({ question: value<string>(), answer: value("") }).context<{
  agent: (name: string, q: string) => Promise<{ handoff: boolean; text: string }>;
}>();

export default S.graph({
  input: ["question"],
  start: "billing",
  nodes: {
    billing: {
      limit: { max: 3, else: "human" },
      run: async (s, { context }) => {
        const out = await context.agent("billing", s.question);
        return out.handoff ? goto("tech") : goto(END, { answer: out.text });
      },
    },
    tech: {
      limit: { max: 3, else: "human" },
      run: async (s, { context }) => {
        const out = await context.agent("tech", s.question);
        return out.handoff ? goto("billing") : goto(END, { answer: out.text });
      },
    },
    human: () => ({ answer: "A colleague will write to you." }),
  },
  edges: { human: END },
});
