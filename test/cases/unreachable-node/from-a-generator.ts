// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function* names() {
  yield "a" as const;
  yield "b" as const;
}

export default S.graph({
  start: () => [...names()],
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
