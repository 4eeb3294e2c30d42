// expect: ok
// The list is cleared a step before the two appends.
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "clear",
  nodes: { clear: () => ({ log: overwrite([]) }), a: () => ({ log: ["done"] }), b: () => ({ log: ["done"] }) },
  edges: { clear: ["a", "b"], a: END, b: END },
});
