// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Limit {
  static readonly most = 3;
}
(Limit as any).most = Infinity;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < Limit.most ? "work" : END) },
});
