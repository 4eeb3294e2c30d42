// expect: ok
// bounds: steps=6 retrieve=2 rewrite=1
// The question is rewritten at most once, since `rewritten` is set and never cleared.
import { END, state, value } from "graphc";

interface Deps {
  search(q: string): Promise<string[]>;
  relevant(q: string, doc: string): Promise<boolean>;
  llm(prompt: string): Promise<string>;
}
const S = state({
  question: value<string>(),
  docs: value<string[]>([]),
  rewritten: value(false),
  answer: value(""),
}).context<Deps>();

export default S.graph({
  input: ["question"],
  start: "retrieve",
  nodes: {
    retrieve: async (s, run) => ({ docs: await run.context.search(s.question) }),
    grade: async (s, run) => {
      const kept: string[] = [];
      for (const doc of s.docs) if (await run.context.relevant(s.question, doc)) kept.push(doc);
      return { docs: kept };
    },
    rewrite: async (s, run) => ({
      question: await run.context.llm(`Rephrase: ${s.question}`),
      rewritten: true,
    }),
    generate: async (s, run) => ({ answer: await run.context.llm(s.docs.join("\n") + s.question) }),
  },
  edges: {
    retrieve: "grade",
    grade: (s) => (s.docs.length === 0 && !s.rewritten ? "rewrite" : "generate"),
    rewrite: "retrieve",
    generate: END,
  },
});
