// expect: no-exit
import { state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: "a",
  nodes: { a: () => {}, b: () => {} },
  edges: { a: (_s, run) => run.context.pick(), b: "a" },
});
