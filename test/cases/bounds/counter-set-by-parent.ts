// expect: ok
// bounds: steps=2 sub/inner=5
// The parent has no initial value, but sets the counter before the child starts.
import { END, state, value } from "graphc";

const S = state({ laps: value<number>() });
const Child = state({ laps: value(0) });

const child = Child.graph({
  start: "inner",
  nodes: { inner: (s) => ({ laps: s.laps + 1 }) },
  edges: { inner: (s) => (s.laps < 3 ? "inner" : END) },
});

export default S.graph({
  start: "prepare",
  nodes: { prepare: () => ({ laps: -2 }), sub: { graph: child } },
  edges: { prepare: "sub", sub: END },
});
