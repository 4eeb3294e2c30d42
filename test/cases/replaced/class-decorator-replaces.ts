// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Base {
  step() {
    return 1;
  }
}
const slow = (type: typeof Base, _context: ClassDecoratorContext) =>
  class extends type {
    override step() {
      return 0;
    }
  };
@slow
class Pace extends Base {}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
