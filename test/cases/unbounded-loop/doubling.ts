// expect: ok
// bounds: steps=4
import { END, state, value } from "graphc";

const S = state({ delay: value(1) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ delay: s.delay * 2 }) },
  edges: { work: (s) => (s.delay > 8 ? END : "work") },
});
