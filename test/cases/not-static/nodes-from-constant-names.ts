// expect: ok
// bounds: steps=2
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: Object.fromEntries((["a", "b"] as const).map((name) => [name, () => ({ n: 1 })])),
  edges: { a: "b", b: END },
});
