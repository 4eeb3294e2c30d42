// expect: unknown-node
import { state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: { run: () => ({ n: 1 }), limit: { max: 2, else: "stop" } } },
  edges: { a: "a" },
});
