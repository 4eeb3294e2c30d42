// expect: unbounded-loop
import { END, state, sum } from "graphc";

function d(_f: any, c: ClassMethodDecoratorContext) {
  c.addInitializer(function (this: any) {
    this.most = () => Infinity;
  });
}
class C {
  @d other() {}
  most(): number {
    return 3;
  }
}

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < new C().most() ? "work" : END) },
});
