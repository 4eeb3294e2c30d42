// expect: ok
import { END, reducer, state } from "graphc";

const S = state({ n: reducer((a: string | null, b: string | null) => b ?? a, null) });
export default S.graph({
  start: ["a", "b"],
  nodes: { a: () => ({ n: "a" }), b: () => ({ n: null }) },
  edges: { a: END, b: END },
});
