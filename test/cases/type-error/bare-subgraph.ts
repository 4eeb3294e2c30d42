// expect: type-error
// says: { graph: spec }
import { END, state, sum } from "graphc";

const S = state({ n: sum() });
const child = S.graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });
export default S.graph({ start: "child", nodes: { child }, edges: { child: END } });
