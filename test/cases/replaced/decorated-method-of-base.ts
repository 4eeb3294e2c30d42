// expect: unbounded-loop
import { END, state, sum } from "graphc";

const stand = (method: () => number, _context: ClassMethodDecoratorContext) => () => Math.min(method(), 0);
class Base {
  @stand step() {
    return 1;
  }
}
class Pace extends Base {
  override step() {
    return super.step();
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
