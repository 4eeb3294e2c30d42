// expect: unbounded-loop
import { END, state, sum } from "graphc";

function reset(_method: () => number, context: ClassMethodDecoratorContext<Record<"step", unknown>>) {
  context.addInitializer(function () {
    this.step = () => 0;
  });
}
class Pace {
  @reset step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
