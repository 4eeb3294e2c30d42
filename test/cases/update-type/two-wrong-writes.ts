// expect: update-type, update-type
import { append, END, state, sum } from "graphc";

const S = state({ log: append<string>(), n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ log: "a", n: "1" }) },
  edges: { work: END },
});
