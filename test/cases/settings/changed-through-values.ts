// expect: unbounded-loop
import { END, state, sum } from "graphc";

const all = { a: { max: 3 } };
for (const one of Object.values(all)) one.max = Infinity;
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= all.a.max ? END : "work") },
});
