// expect: reducer-type
import { END, state, sum, value } from "graphc";

const S = state({ n: sum() });

const child = state({ n: value(0) }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });

export default S.graph({
  start: "work",
  nodes: { work: { graph: child } },
  edges: { work: END },
});
