// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

function logged(method: () => number, _context: ClassMethodDecoratorContext) {
  return function (this: unknown) {
    console.log(_context.name);
    return method.call(this);
  };
}
class Pace {
  @logged step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
