// expect: ok
// bounds: steps=1 sub/inner=8
// The counter of the child starts where its parent has it.
import { END, state, sum } from "graphc";

const S = state({ laps: sum(-5) });
const Child = state({ laps: sum() });

const child = Child.graph({
  start: "inner",
  nodes: { inner: () => ({ laps: 1 }) },
  edges: { inner: (s) => (s.laps < 3 ? "inner" : END) },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child } },
  edges: { sub: END },
});
