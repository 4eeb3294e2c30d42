// expect: unbounded-loop
// The child can end without moving the counter.
import { END, state, sum } from "graphc";

const S = state({ laps: sum() }).context<{ decide: () => boolean }>();

const child = S.graph({
  start: (_, run) => (run.context.decide() ? "inner" : END),
  nodes: { inner: () => ({ laps: 1 }) },
  edges: { inner: END },
});

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: child } },
  edges: { sub: (s) => (s.laps < 3 ? "sub" : END) },
});
