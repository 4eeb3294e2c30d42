// expect: type-error
// says: did you mean
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: { run: () => ({ n: 1 }), limt: 3 } },
  edges: { work: END },
});
