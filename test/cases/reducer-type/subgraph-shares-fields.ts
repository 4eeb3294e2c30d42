// expect: ok
import { END, state, sum, value } from "graphc";

const S = state({ n: sum() });

const child = state({ ...S.fields, own: value("") }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });

export default S.graph({
  start: "work",
  nodes: { work: { graph: child } },
  edges: { work: END },
});
