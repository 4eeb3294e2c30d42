// expect: not-static
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: process.env.FAST ? "a" : "b",
  nodes: { a: () => ({ n: 1 }), b: () => ({ n: 1 }) },
  edges: { a: END, b: END },
});
