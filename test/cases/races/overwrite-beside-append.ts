// expect: write-conflict error
// says: overwrite()
// The append would be lost or kept by the order of names.
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: ["a", "b"],
  nodes: { a: () => ({ log: overwrite([]) }), b: () => ({ log: ["done"] }) },
  edges: { a: END, b: END },
});
