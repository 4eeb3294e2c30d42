// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Agent {
  readonly #step = 1;
  constructor(private max: number) {}
  work() {
    return { n: this.#step };
  }
  next = (s: { n: number }) => (s.n >= this.max ? END : "work");
}
const agent = new Agent(3);

export default S.graph({
  start: "work",
  nodes: { work: agent.work.bind(agent) },
  edges: { work: agent.next },
});
