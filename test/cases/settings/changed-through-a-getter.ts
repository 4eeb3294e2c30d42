// expect: unbounded-loop
import { END, state, sum } from "graphc";

const cfg = { max: 3 };
const current = () => cfg;
export function raise() {
  current().max++;
}
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
