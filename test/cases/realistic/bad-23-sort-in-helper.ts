// expect: state-mutation
// `topK` sorts the state's own list of documents in place.
import { END, state, value } from "graphc";

type Doc = { text: string; score: number };
function topK<T>(items: T[], k: number, key: (item: T) => number): T[] {
  const pool = items.length > 100 ? items.slice(0, 100) : items;
  return pool.sort((a, b) => key(b) - key(a)).slice(0, k);
}
const S = state({ question: value<string>(), docs: value<Doc[]>([]), answer: value("") }).context<{
  search: (q: string) => Promise<Doc[]>;
  llm: (p: string) => Promise<string>;
}>();

export default S.graph({
  input: ["question"],
  start: "retrieve",
  nodes: {
    retrieve: async (s, r) => ({ docs: await r.context.search(s.question) }),
    generate: async (s, r) => ({
      answer: await r.context.llm(
        topK(s.docs, 3, (d) => d.score)
          .map((d) => d.text)
          .join("\n"),
      ),
    }),
  },
  edges: { retrieve: "generate", generate: END },
});
