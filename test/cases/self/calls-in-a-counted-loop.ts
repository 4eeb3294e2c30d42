// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const leaf = S.graph({ start: "add", nodes: { add: () => ({ n: 1 }) }, edges: { add: END } });

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      for (let i = 0; i < 3; i++) await run.call(leaf, {});
    },
  },
  edges: { work: END },
});
