// expect: unbounded-loop
// says: cannot follow
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function traced<T>(fn: T): T;

export default S.graph({
  start: "work",
  nodes: { work: traced(() => ({ n: Math.random() })) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
