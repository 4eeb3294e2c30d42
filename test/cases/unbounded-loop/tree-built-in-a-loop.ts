// expect: ok
// bounds: steps=3
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run): UpdateOf<typeof S> => {
      let chain: object = {};
      for (const line of run.context.list()) chain = { line, chain };
      console.log(chain);
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
