// expect: unknown-node
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: () => ({ n: 1 }) },
  edges: { aa: END },
});
