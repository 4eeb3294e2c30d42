// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value(0), text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ ...s, n: s.n + 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
