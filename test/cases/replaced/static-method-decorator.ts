// expect: unbounded-loop
import { END, state, sum } from "graphc";

const stand = (method: () => number, _context: ClassMethodDecoratorContext) => () => Math.min(method(), 0);
class Pace {
  @stand static step() {
    return 1;
  }
}

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: Pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
