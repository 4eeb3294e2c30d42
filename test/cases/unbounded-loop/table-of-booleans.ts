// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: { route: (s) => s.n >= 3, to: { true: END, false: "work" } } },
});
