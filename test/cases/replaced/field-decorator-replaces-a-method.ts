// expect: unbounded-loop
import { END, state, sum } from "graphc";

function d(_f: undefined, _c: any) {
  return function (this: any, v: number) {
    this.most = () => Infinity;
    return v;
  };
}
class C {
  @d x = 1;
  most(): number {
    return 3;
  }
}

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < new C().most() ? "work" : END) },
});
