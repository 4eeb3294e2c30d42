// expect: read-before-write error
// Finishing reads the output.
import { append, END, state, value } from "graphc";

const S = state({ draft: value<string>(), log: append<string>() });

export default S.graph({
  output: ["draft"],
  start: "a",
  nodes: { a: () => ({ log: ["done"] }) },
  edges: { a: END },
});
