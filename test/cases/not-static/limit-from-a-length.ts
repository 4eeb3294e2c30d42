// expect: ok
// bounds: steps=2
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const MODELS = ["small", "large"];

export default S.graph({
  start: "a",
  nodes: { a: { run: () => ({ n: 1 }), limit: { max: MODELS.length, else: END } } },
  edges: { a: "a" },
});
