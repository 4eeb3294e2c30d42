// expect: not-static
// says: contains itself
import { END, state, sum } from "graphc";

const S = state({ n: sum() });
const graph = S.graph({
  start: "a",
  nodes: {
    a: async (_s, run) => {
      await run.call(graph, {});
    },
  },
  edges: { a: END },
});
export default graph;
