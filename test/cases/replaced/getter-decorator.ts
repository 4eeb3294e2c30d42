// expect: unbounded-loop
import { END, state, sum } from "graphc";

const stand = (get: () => number, _context: ClassGetterDecoratorContext) => () => Math.min(get(), 0);
class Pace {
  @stand get step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
