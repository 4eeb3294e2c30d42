// expect: ok
// The branches are parallel, but `b` is a step behind.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: ["a", "x"],
  nodes: { x: () => {}, a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { x: "b", a: END, b: END },
});
