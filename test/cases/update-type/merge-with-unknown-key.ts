// expect: update-type
import { END, merge, state } from "graphc";

const S = state({ meta: merge({ tries: 0 }) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ meta: { treis: 1 } }) },
  edges: { work: END },
});
