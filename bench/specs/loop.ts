import { END, state, sum } from "graphc";

export const STEPS = 1000;

export default state({ count: sum() }).graph({
  start: "step",
  nodes: { step: async () => ({ count: 1 }) },
  edges: { step: (s) => (s.count >= STEPS ? END : "step") },
});
