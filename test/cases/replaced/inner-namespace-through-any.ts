// expect: unbounded-loop
import { END, state, sum } from "graphc";

namespace A {
  export namespace B {
    export const most: number = 3;
  }
}
(A as any).B.most = Infinity;

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < A.B.most ? "work" : END) },
});
