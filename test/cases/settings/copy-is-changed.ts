// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const cfg = { max: 3 };
export const wider = { ...cfg };
wider.max = 9;
export const copies = [cfg].map((one) => ({ ...one }));
copies.forEach((one) => one.max++);
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= cfg.max ? END : "work") },
});
