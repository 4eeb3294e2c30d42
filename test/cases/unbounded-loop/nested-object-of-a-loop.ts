// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const all = run.context.list().map(() => ({ n: 1 }));
      for (const one of all) one.n = 0;
      return all[0] ?? { n: 1 };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
