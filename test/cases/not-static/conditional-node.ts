// expect: not-static
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: () => ({ n: 1 }), ...(process.env.DEBUG ? { b: () => ({ n: 1 }) } : {}) },
  edges: { a: END },
});
