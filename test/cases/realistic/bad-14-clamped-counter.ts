// expect: unbounded-loop
// The level is clamped to the ceiling, but the exit needs it to be above the ceiling.
import { END, state, value } from "graphc";

const MAX_LEVEL = 4;
const S = state({ query: value<string>(), level: value(0), hits: value<string[]>([]) }).context<{
  search: (q: string, fuzziness: number) => Promise<string[]>;
}>();

export default S.graph({
  input: ["query"],
  start: "search",
  nodes: {
    search: async (s, { context }) => ({ hits: await context.search(s.query, s.level) }),
    widen: (s) => ({ level: Math.min(s.level + 1, MAX_LEVEL) }),
  },
  edges: {
    search: (s) => (s.hits.length > 0 || s.level > MAX_LEVEL ? END : "widen"),
    widen: "search",
  },
});
