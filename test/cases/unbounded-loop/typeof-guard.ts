// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: typeof s.n === "number" ? s.n + 1 : 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
