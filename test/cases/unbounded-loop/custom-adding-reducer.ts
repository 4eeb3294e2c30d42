// expect: ok
// bounds: steps=3
import { END, reducer, state } from "graphc";

const S = state({
  n: reducer((total: number, by: number) => {
    const next = total + by;
    return next;
  }, 0),
});

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
