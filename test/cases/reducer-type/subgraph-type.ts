// expect: reducer-type
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

const child = state({ log: append<number>() }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });

export default S.graph({
  start: "work",
  nodes: { work: { graph: child } },
  edges: { work: END },
});
