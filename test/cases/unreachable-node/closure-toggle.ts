// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function alternate() {
  let odd = false;
  return () => {
    odd = !odd;
    return odd ? "a" : "b";
  };
}

export default S.graph({
  start: alternate(),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
