// expect: unbounded-loop
// The defaults that `retrieve` spreads clear `rewritten` on every lap.
import { END, state, value } from "graphc";

const FRESH = { answer: "", rewritten: false };
const S = state({
  question: value<string>(),
  docs: value<string[]>([]),
  rewritten: value(false),
  answer: value(""),
}).context<{
  search: (q: string) => Promise<string[]>;
  llm: (p: string) => Promise<string>;
}>();

export default S.graph({
  input: ["question"],
  start: "retrieve",
  nodes: {
    retrieve: async (s, r) => ({ ...FRESH, docs: await r.context.search(s.question) }),
    rewrite: async (s, r) => ({ question: await r.context.llm(s.question), rewritten: true }),
    generate: async (s, r) => ({ answer: await r.context.llm(s.docs.join("\n")) }),
  },
  edges: {
    retrieve: (s) => (!s.docs.length && !s.rewritten ? "rewrite" : "generate"),
    rewrite: "retrieve",
    generate: END,
  },
});
