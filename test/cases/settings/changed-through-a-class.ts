// expect: unbounded-loop
import { END, state, sum } from "graphc";

const cfg = { max: 3 };
class Tuner {
  constructor(private readonly own: { max: number }) {}
  raise() {
    this.own.max++;
  }
}
export const tuner = new Tuner(cfg);
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
