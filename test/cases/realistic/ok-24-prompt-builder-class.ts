// expect: ok
// bounds: steps=3 answer=3
// `tries` rises on each lap, and the builder changes only its own list.
import { END, state, value } from "graphc";

class Prompt {
  private parts: string[] = [];
  add(title: string, lines: readonly string[]): this {
    this.parts.push(`## ${title}`, ...lines);
    return this;
  }
  build() {
    return this.parts.join("\n");
  }
}
const S = state({
  question: value<string>(),
  sources: value<string[]>(),
  answer: value(""),
  tries: value(0),
}).context<{
  llm: (p: string) => Promise<string>;
}>();

export default S.graph({
  input: ["question", "sources"],
  start: "answer",
  nodes: {
    async answer(s, { context }) {
      const prompt = new Prompt().add("Sources", s.sources).add("Question", [s.question]).build();
      return { answer: await context.llm(prompt), tries: s.tries + 1 };
    },
  },
  edges: { answer: (s) => (/\[\d+\]/.test(s.answer) || s.tries > 2 ? END : "answer") },
});
