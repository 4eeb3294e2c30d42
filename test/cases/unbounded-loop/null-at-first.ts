// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value<number | null>(null) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: (s.n ?? 0) + 1 }) },
  edges: { work: (s) => (s.n !== null && s.n >= 3 ? END : "work") },
});
