// expect: unbounded-loop
import { END, state, sum } from "graphc";

class C {
  static most(): number {
    return 3;
  }
}
const m = new Map([["c", C]]);
m.get("c")!.most = () => Infinity;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < C.most() ? "work" : END) },
});
