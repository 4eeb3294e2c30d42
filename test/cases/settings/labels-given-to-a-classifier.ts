// expect: ok
// bounds: steps=2
// The result is changed, and the table of routes is not.
import { END, state, value } from "graphc";
const LABELS: ("b" | "c")[] = ["b", "c"];
declare function classify(o: { labels: readonly string[] }): Promise<{ scores: number[]; tags: string[] }>;
const S = state({ out: value(0) });

export default S.graph({
  input: [],
  start: "a",
  nodes: {
    a: async () => {
      const r = await classify({ labels: LABELS });
      r.scores.reverse();
      r.tags.push("x");
    },
    b: () => ({}),
    c: () => ({}),
  },
  edges: { a: LABELS, b: END, c: END },
});
