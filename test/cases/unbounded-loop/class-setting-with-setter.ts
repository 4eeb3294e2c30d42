// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Agent {
  max = 3;
  allow(max: number) {
    this.max = max;
  }
  next = (s: { n: number }) => (s.n >= this.max ? END : "work");
}
export const agent = new Agent();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: agent.next },
});
