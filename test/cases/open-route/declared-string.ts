// expect: open-route
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function next(): string {
  return Math.random() > 0.5 ? "a" : "b";
}

export default S.graph({
  start: next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
