// expect: unbounded-loop
import { END, state, sum } from "graphc";

enum Limit {
  Most = 3,
}
(Limit as any).Most = Infinity;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < Limit.Most ? "work" : END) },
});
