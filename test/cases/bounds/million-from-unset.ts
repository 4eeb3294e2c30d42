// expect: ok
// bounds: steps=1000000 work=1000000
import { END, state, value } from "graphc";

export default state({ n: value<number | undefined>() }).graph({
  start: "work",
  nodes: { work: (s) => ({ n: (s.n ?? 0) + 1 }) },
  edges: { work: (s) => ((s.n ?? 0) >= 1e6 ? END : "work") },
});
