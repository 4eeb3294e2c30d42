// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const named = (name: string) => (method: () => number, _context: ClassMethodDecoratorContext) => {
  console.log(name, method);
};
class Pace {
  @named("step") step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
