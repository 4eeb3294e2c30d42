// expect: ok
// bounds: steps=3
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() }).context<{ max: number }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run): UpdateOf<typeof S> => {
      for (var i = 0; i < run.context.max; i++) console.log(i);
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
