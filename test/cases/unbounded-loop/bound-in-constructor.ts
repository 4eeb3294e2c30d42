// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Agent {
  step: number;
  constructor() {
    this.step = 1;
    this.work = this.work.bind(this);
  }
  work() {
    return { n: this.step };
  }
}
const agent = new Agent();

export default S.graph({
  start: "work",
  nodes: { work: () => agent.work() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
