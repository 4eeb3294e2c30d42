// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Base {
  step() {
    return 1;
  }
}
class Pace extends Base {}
Pace.prototype.step = () => 0;
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
