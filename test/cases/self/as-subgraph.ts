// expect: not-static
// says: contains itself
import { END, state, sum } from "graphc";

const S = state({ n: sum() });
const graph = S.graph({ start: "a", nodes: { a: { graph: inner() } }, edges: { a: END } });
function inner() {
  return graph;
}
export default graph;
