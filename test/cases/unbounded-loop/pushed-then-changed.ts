// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const update = { n: 1 };
      const all = [];
      for (const line of run.context.list()) if (line) all.push(update);
      for (const one of all) one.n = 0;
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
