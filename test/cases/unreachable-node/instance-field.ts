// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

class Planner {
  private last: "a" | "b" = "a";
  route() {
    this.last = this.last === "a" ? "b" : "a";
    return this.last;
  }
}
const planner = new Planner();

export default S.graph({
  start: () => planner.route(),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
