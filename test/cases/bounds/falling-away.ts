// expect: unbounded-loop
// The counter moves away from its test.
import { END, state, value } from "graphc";

const S = state({ fuel: value(7) });

export default S.graph({
  start: "burn",
  nodes: { burn: (s) => ({ fuel: s.fuel - 2 }) },
  edges: { burn: (s) => (s.fuel < 10 ? "burn" : END) },
});
