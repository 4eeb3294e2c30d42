// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: { run: () => ({ n: 1 }), onError: "b" }, b: () => {} },
  edges: { a: END, b: END },
});
