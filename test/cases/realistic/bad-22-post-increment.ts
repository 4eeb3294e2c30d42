// expect: unbounded-loop
// `tries++` gives the old number, so the count that is written never changes.
import { END, state, value } from "graphc";

const S = state({ question: value<string>(), answer: value(""), tries: value(0) }).context<{
  llm: (p: string) => Promise<string>;
}>();
const isCited = (text: string) => /\[\d+\]/.test(text);

export default S.graph({
  input: ["question"],
  output: ["answer"],
  start: "answer",
  nodes: {
    answer: async ({ question, tries }, { context }) => {
      const hint = tries > 0 ? "Cite your sources." : "";
      const answer = await context.llm(`${question}\n${hint}`);
      return { answer, tries: tries++ };
    },
  },
  edges: { answer: (s) => (isCited(s.answer) || s.tries >= 3 ? END : "answer") },
});
