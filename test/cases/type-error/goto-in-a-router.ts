// expect: type-error
// says: return the target itself
import { append, END, goto, state } from "graphc";

const S = state({ l: append<string>() });
export default S.graph({ start: "a", nodes: { a: () => {}, b: () => {} }, edges: { a: () => goto("b"), b: END } });
