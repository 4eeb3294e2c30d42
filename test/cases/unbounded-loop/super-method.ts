// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Base {
  work(): { n: number } {
    return { n: 1 };
  }
}
class Loud extends Base {
  override work() {
    console.log("working");
    return super.work();
  }
}

export default S.graph({
  start: "work",
  nodes: { work: () => new Loud().work() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
