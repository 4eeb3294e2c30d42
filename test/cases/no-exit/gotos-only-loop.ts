// expect: no-exit
import { goto, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: () => goto("a", { n: 1 }) },
});
