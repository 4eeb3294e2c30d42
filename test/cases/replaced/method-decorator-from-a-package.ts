// expect: unbounded-loop
import { END, state, sum } from "graphc";

declare function cached(method: () => number, _context: ClassMethodDecoratorContext): () => number;
class Pace {
  @cached step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
