// expect: ok
// bounds: steps=1000000
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: (s.n || 0) + 1 }) },
  edges: { work: (s) => (s.n >= 1_000_000 ? END : "work") },
});
