// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

const shared = { n: 1 };

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      if (run.context.ok()) shared.n = 0;
      return shared;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
