// expect: state-echo
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ cost: () => number }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (s, run) => {
      let n = s.n;
      n += run.context.cost();
      return { n };
    },
  },
  edges: { work: END },
});
