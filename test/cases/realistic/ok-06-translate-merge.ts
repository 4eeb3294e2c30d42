// expect: ok
// bounds: steps=6 translate=3
// `meta.passes` is raised through a merge, and the scorer merges only another key.
import { END, merge, state, value } from "graphc";

const S = state({
  source: value<string>(),
  text: value(""),
  meta: merge<{ passes: number; score: number }>({ passes: 0, score: 0 }),
}).context<{
  translate: (t: string) => Promise<string>;
  score: (a: string, b: string) => Promise<number>;
}>();

export default S.graph({
  input: ["source"],
  start: "translate",
  nodes: {
    translate: async (s, r) => ({
      text: await r.context.translate(s.source),
      meta: { passes: s.meta.passes + 1 },
    }),
    score: async (s, r) => ({ meta: { score: await r.context.score(s.source, s.text) } }),
  },
  edges: {
    translate: "score",
    score: {
      route: (s) => (s.meta.score > 0.9 || s.meta.passes >= 3 ? "done" : "again"),
      to: { done: END, again: "translate" },
    },
  },
});
