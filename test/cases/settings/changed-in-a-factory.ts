// expect: unbounded-loop
import { END, state, sum } from "graphc";

function settings() {
  const own = { max: 3 };
  return { max: () => own.max, raise: () => own.max++ };
}
export const cfg = settings();
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max() ? END : "work") },
});
