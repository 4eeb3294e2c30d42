// expect: unbounded-loop
// The catch branch does not count the attempt, so a model that always throws is called for ever.
import { END, state, sum, value } from "graphc";

const S = state({
  text: value<string>(),
  json: value<string | null>(null),
  attempts: sum(),
  error: value(""),
}).context<{
  llm: (p: string) => Promise<string>;
}>();

export default S.graph({
  input: ["text"],
  start: "extract",
  nodes: {
    extract: async (s, { context }) => {
      try {
        const raw = await context.llm(s.text + s.error);
        return { json: raw.startsWith("{") ? raw : null, attempts: 1 };
      } catch (e) {
        return { json: null, error: String(e) };
      }
    },
  },
  edges: { extract: (s) => (s.json !== null || s.attempts >= 3 ? END : "extract") },
});
