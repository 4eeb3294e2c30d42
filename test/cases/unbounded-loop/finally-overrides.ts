// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const update = { n: 1 };
      try {
        return update;
      } finally {
        if (run.context.ok()) update.n = 0;
      }
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
