// expect: unbounded-loop
import { END, state, sum } from "graphc";

const cfg = { max: 3 };
const all = new Map<string, { max: number }>();
all.set("a", cfg);
export const raise = (name: string) => Object.assign(all.get(name)!, { max: 9 });
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
