// expect: ok
// bounds: steps=3
import { append, END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ n: sum(), scores: append<number>(), best: value(0) }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (s, run): UpdateOf<typeof S> => {
      const stats = s.scores.reduce(
        (all, score) => ({
          total: all.total + score,
          seen: all.seen + 1,
          high: score > 5 ? [...all.high, score] : all.high,
        }),
        { total: 0, seen: 0, high: [] as number[] },
      );
      const groups = run.context.list().reduce<Record<string, string[]>>((all, line) => {
        (all[line] ??= []).push(line);
        return all;
      }, {});
      return { n: 1, best: stats.total / stats.seen + Object.keys(groups).length };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
