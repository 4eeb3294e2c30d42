// expect: unbounded-loop
// says: parent
// The parent can hand in any number.
import { END, state, sum } from "graphc";

const S = state({ laps: sum() });

const child = S.graph({
  start: "inner",
  nodes: { inner: () => ({ laps: 1 }) },
  edges: { inner: (s) => (s.laps < 3 ? "inner" : END) },
});

export default S.graph({
  input: ["laps"],
  start: "sub",
  nodes: { sub: { graph: child } },
  edges: { sub: END },
});
