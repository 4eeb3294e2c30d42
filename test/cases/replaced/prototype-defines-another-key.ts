// expect: ok
import { END, state, sum } from "graphc";

class C {
  most(): number {
    return 3;
  }
}
Object.defineProperty(C.prototype, "label", { value: "c" });

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < new C().most() ? "work" : END) },
});
