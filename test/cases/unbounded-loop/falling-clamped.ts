// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ left: value(3) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ left: Math.max(0, s.left - 1) }) },
  edges: { work: (s) => (s.left <= 0 ? END : "work") },
});
