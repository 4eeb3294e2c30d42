// expect: ok
// bounds: steps=2000000 a=1000000 b=1000000
// Too many states to explore.
import { END, state, sum } from "graphc";

const S = state({ laps: sum() });

export default S.graph({
  start: "a",
  nodes: { a: () => ({ laps: 1 }), b: () => {} },
  edges: { a: "b", b: (s) => (s.laps < 1_000_000 ? "a" : END) },
});
