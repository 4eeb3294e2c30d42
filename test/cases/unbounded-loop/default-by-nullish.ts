// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value<number | undefined>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: (s.n ?? 0) + 1 }) },
  edges: { work: (s) => ((s.n ?? 0) >= 3 ? END : "work") },
});
