// expect: unbounded-loop
import { END, state, sum } from "graphc";

function slow(type: new () => object, _context: ClassDecoratorContext) {
  type.prototype.step = () => 0;
}
@slow
class Pace {
  step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
