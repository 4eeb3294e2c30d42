// expect: ok
// bounds: steps=2 sub/inner=3
// The parent only ever raises the counter.
import { END, state, sum } from "graphc";

const S = state({ laps: sum() });

const child = S.graph({
  start: "inner",
  nodes: { inner: () => ({ laps: 1 }) },
  edges: { inner: (s) => (s.laps < 3 ? "inner" : END) },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child }, again: { graph: child } },
  edges: { sub: "again", again: END },
});
