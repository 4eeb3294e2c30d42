// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const cfg = { max: 3, calls: 0 };
Object.values({ cfg }).forEach((one) => one.calls++);
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
