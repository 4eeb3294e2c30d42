// expect: ok
// bounds: steps=4 burn=4
// 7, 5, 3, 1, and then below zero.
import { END, state, value } from "graphc";

const S = state({ fuel: value(7) });

export default S.graph({
  start: "burn",
  nodes: { burn: (s) => ({ fuel: s.fuel - 2 }) },
  edges: { burn: (s) => (s.fuel > 0 ? "burn" : END) },
});
