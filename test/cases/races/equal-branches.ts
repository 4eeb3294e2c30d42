// expect: write-conflict error
// The writers are each two steps from the fork.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: ["x", "y"],
  nodes: { x: () => {}, y: () => {}, a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { x: "a", y: "b", a: END, b: END },
});
