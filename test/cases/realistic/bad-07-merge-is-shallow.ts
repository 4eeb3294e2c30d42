// expect: unbounded-loop
// A merge is one level deep, so the scorer's `stats` drops the count of passes on every lap.
import { END, merge, state, value } from "graphc";

type Meta = { lang: string; stats: { passes?: number; score?: number } };
const S = state({
  source: value<string>(),
  text: value(""),
  meta: merge<Meta>({ lang: "de", stats: { passes: 0 } }),
}).context<{
  translate: (t: string) => Promise<string>;
  score: (t: string) => Promise<number>;
}>();

export default S.graph({
  input: ["source"],
  start: "translate",
  nodes: {
    translate: async (s, r) => ({
      text: await r.context.translate(s.source),
      meta: { stats: { passes: (s.meta.stats.passes ?? 0) + 1 } },
    }),
    score: async (s, r) => ({ meta: { stats: { score: await r.context.score(s.text) } } }),
  },
  edges: {
    translate: "score",
    score: ({ meta: { stats } }) => ((stats.score ?? 0) > 0.9 || (stats.passes ?? 0) >= 3 ? END : "translate"),
  },
});
