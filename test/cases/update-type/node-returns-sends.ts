// expect: update-type
// says: return goto(target)
import { append, END, send, state } from "graphc";

const S = state({ l: append<string>() });
export default S.graph({
  start: "a",
  nodes: { a: () => [send("b", 1)], b: { each: (_n: number) => {} } },
  edges: { b: END },
});
