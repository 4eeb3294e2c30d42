// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const update: { n?: number } = { n: 1 };
      if (run.context.ok()) delete update.n;
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
