// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function walk(n: number): "a" | "b" {
  return n === 0 ? "a" : n === 1 ? "b" : walk(n - 2);
}

export default S.graph({
  start: (s) => walk(s.n),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
