// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const cfg = { max: 3 };
console.debug(cfg);
export const agent = { cfg, stats: { max: 0 } };
agent.stats.max++;
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
