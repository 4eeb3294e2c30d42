// expect: ok
// bounds: steps=7
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const ROUNDS = 3;

export default S.graph({
  start: "a",
  nodes: { a: { run: () => ({ n: 1 }), limit: { max: 2 * ROUNDS + 1, else: END } } },
  edges: { a: "a" },
});
