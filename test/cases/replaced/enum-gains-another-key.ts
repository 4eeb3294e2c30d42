// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

enum Limit {
  Most = 3,
}
(Limit as any).Least = 0;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < Limit.Most ? "work" : END) },
});
