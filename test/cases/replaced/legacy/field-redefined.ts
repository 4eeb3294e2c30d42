// expect: unbounded-loop
import { END, state, sum } from "graphc";

function zero(owner: object, key: string) {
  Object.defineProperty(owner, key, { get: () => 0, set() {} });
}
class Pace {
  @zero step = 1;
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
