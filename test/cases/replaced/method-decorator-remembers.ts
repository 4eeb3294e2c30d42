// expect: unbounded-loop
import { END, state, sum } from "graphc";

function once(method: () => number, _context: ClassMethodDecoratorContext) {
  let done = false;
  return () => {
    if (done) return 0;
    done = true;
    return method();
  };
}
class Pace {
  @once step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
