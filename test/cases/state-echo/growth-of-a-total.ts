// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ cost: () => number }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (s, run) => {
      const total = s.n + run.context.cost();
      return { n: total - s.n };
    },
  },
  edges: { work: END },
});
