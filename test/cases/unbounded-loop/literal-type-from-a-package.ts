// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function count(): Promise<{ n: 1 }>;

export default S.graph({
  start: "work",
  nodes: { work: () => count() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
