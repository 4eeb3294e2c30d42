// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const stops = [(s: { n: number }) => s.n >= 3, () => Math.random() > 0.5];

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (stops.some((stop) => stop(s)) ? END : "work") },
});
