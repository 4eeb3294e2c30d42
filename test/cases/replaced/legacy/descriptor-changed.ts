// expect: unbounded-loop
import { END, state, sum } from "graphc";

function stand(_owner: object, _key: string, descriptor: PropertyDescriptor) {
  descriptor.value = () => 0;
}
class Pace {
  @stand step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
