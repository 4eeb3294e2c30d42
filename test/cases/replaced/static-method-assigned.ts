// expect: unbounded-loop
import { END, state, sum } from "graphc";

class Pace {
  static step() {
    return 1;
  }
}
export function stop() {
  Pace.step = () => 0;
}

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: Pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
