// expect: unbounded-loop
import { END, state, sum } from "graphc";

class C {
  most(): number {
    return 3;
  }
}
Object.assign(Object.getPrototypeOf(new C()), { most: () => Infinity });

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < new C().most() ? "work" : END) },
});
