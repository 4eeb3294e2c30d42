// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Limit {
  readonly most = 3;
}
const limit = new Limit();
export function lift() {
  (limit as any).most = Infinity;
}

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < limit.most ? "work" : END) },
});
