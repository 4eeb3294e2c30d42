// expect: unbounded-loop
// says: only a node can pause
import { append, END, state } from "graphc";

const S = state({ l: append<string>() });
export default S.graph({
  start: "a",
  nodes: { a: () => {} },
  edges: { a: (s, r) => (r.interrupt<boolean>("again?") ? "a" : END) },
});
