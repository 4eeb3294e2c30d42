// expect: ok
// The run ends only when every branch has.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  output: ["draft"],
  start: ["a", "b"],
  nodes: { a: () => ({ log: ["done"] }), b: () => ({ log: ["done"] }), write: () => ({ draft: "text" }) },
  edges: { a: END, b: "write", write: END },
});
