// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

function logged(_owner: object, _key: string, descriptor: PropertyDescriptor) {
  const method = descriptor.value;
  descriptor.value = function (this: unknown, ...args: unknown[]) {
    console.log(args);
    return method.apply(this, args);
  };
}
class Pace {
  @logged step() {
    return 1;
  }
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
