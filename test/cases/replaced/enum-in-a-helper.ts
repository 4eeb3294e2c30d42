// expect: unbounded-loop
import { END, state, sum } from "graphc";

enum Limit {
  Most = 3,
}
function lift(limits: object) {
  Object.assign(limits, { Most: Infinity });
}
lift(Limit);
const { Most } = Limit;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < Most ? "work" : END) },
});
