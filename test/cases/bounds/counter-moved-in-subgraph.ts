// expect: ok
// bounds: steps=3 sub/inner=3
// The write of the child comes back on each lap.
import { END, state, sum } from "graphc";

const S = state({ laps: sum() });

const child = S.graph({
  start: "inner",
  nodes: { inner: () => ({ laps: 1 }) },
  edges: { inner: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child } },
  edges: { sub: (s) => (s.laps < 3 ? "sub" : END) },
});
