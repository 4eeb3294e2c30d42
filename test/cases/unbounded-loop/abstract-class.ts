// expect: ok
// bounds: steps=3
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() });

abstract class Agent {
  protected abstract act(): UpdateOf<typeof S>;
  asNode() {
    return () => this.act();
  }
}
class Writer extends Agent {
  protected act() {
    return { n: 1 };
  }
}

export default S.graph({
  start: "work",
  nodes: { work: new Writer().asNode() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
