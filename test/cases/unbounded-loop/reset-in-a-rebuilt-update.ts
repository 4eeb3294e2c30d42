// expect: unbounded-loop
import { END, overwrite, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let extra: UpdateOf<typeof S> = {};
      for (const line of run.context.list()) if (line) extra = { n: overwrite(0) };
      return { n: 1, ...extra };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
