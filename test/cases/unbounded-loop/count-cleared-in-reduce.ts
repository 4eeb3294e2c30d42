// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const update = { n: 1 };
      run.context.list().reduce((all) => {
        all.n = 0;
        return all;
      }, update);
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
