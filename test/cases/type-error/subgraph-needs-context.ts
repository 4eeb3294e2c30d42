// expect: type-error
// says: needs the context { key: string; }
import { END, state, sum } from "graphc";

const S = state({ n: sum() });
const child = S.context<{ key: string }>().graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });
export default S.graph({ start: "child", nodes: { child: { graph: child } }, edges: { child: END } });
