// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Pace {
  step() {
    return 1;
  }
}
const pace = new Pace();
Object.assign(Pace.prototype, { step: () => 0 });

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
