// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Steps {
  static readonly MAX = 3;
  static work = () => ({ n: 1 });
  static isSpent(n: number) {
    return n >= this.MAX;
  }
}

export default S.graph({
  start: "work",
  nodes: { work: Steps.work },
  edges: { work: (s) => (Steps.isSpent(s.n) ? END : "work") },
});
