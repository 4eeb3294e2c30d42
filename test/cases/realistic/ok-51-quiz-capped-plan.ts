// expect: ok
// bounds: steps=6 solve=5
// The model's list is cut to five questions, and the answers grow until there is one for each.
import { append, END, overwrite, state, value } from "graphc";

const S = state({
  topic: value<string>(),
  questions: value<string[]>([]),
  answers: append<string>(),
}).context<{
  llm: (p: string) => Promise<string>;
}>();
const more = S.router((s) => (s.answers.length < s.questions.length ? "solve" : END));

export default S.graph({
  input: ["topic"],
  start: "compose",
  nodes: {
    compose: async (s, { context }) => {
      const lines = (await context.llm(`Quiz on ${s.topic}`)).split("\n").filter((l) => l.endsWith("?"));
      return { questions: lines.slice(0, 5), answers: overwrite([]) };
    },
    solve: async (s, { context }) => ({
      answers: [await context.llm(s.questions[s.answers.length])],
    }),
  },
  edges: { compose: more, solve: more },
});
