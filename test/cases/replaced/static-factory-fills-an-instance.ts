// expect: ok
import { END, state, sum } from "graphc";

class C {
  x = 1;
  static readonly MOST = 3;
  static from(o: any) {
    const c: any = new this();
    for (const k in o) c[k] = o[k];
    return Object.assign(c, o);
  }
  most(): number {
    return 3;
  }
}
C.from({});

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n < C.MOST + new C().most() ? "work" : END) },
});
