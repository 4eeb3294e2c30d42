// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let n = 0;
      for (const line of run.context.list()) if (line) n = 1;
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
