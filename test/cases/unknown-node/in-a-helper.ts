// expect: unknown-node
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function next() {
  return Math.random() > 0.5 ? "a" : "c";
}

export default S.graph({
  start: next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
