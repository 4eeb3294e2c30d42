// expect: ok
// bounds: steps=2
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const edges = { a: "b", b: END } as const satisfies Record<string, string>;

export default S.graph({
  start: "a",
  nodes: { a: () => ({ n: 1 }), b: () => ({ n: 1 }) },
  edges,
});
