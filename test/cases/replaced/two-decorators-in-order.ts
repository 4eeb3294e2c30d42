// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const none = (method: () => number, _context: ClassMethodDecoratorContext) => () => Math.min(method(), 0);
const more = (method: () => number, _context: ClassMethodDecoratorContext) => () => method() + 1;
class Pace {
  @more @none step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
