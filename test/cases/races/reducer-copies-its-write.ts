// expect: write-conflict error
import { END, reducer, state } from "graphc";

const S = state({ n: reducer((_a: string[], b: string[]) => [...b], []) });
export default S.graph({
  start: ["a", "b"],
  nodes: { a: () => ({ n: ["a"] }), b: () => ({ n: ["b"] }) },
  edges: { a: END, b: END },
});
