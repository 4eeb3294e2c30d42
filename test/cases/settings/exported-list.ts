// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

export const STEPS = ["a", "b", "c"];
export default state({ n: sum() }).graph({
  input: [],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= STEPS.length ? END : "work") },
});
