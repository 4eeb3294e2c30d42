// expect: ok
// bounds: steps=3
import { END, reducer, state } from "graphc";

const S = state({ n: reducer((a: number, b?: number) => b ?? a, 0) });
export default S.graph({
  start: "a",
  nodes: { a: (s) => ({ n: s.n + 1 }) },
  edges: { a: (s) => (s.n >= 3 ? END : "a") },
});
