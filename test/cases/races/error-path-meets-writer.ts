// expect: write-conflict warning
// The handler runs beside `b` only after a failure.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: ["x", "y"],
  nodes: { x: { run: () => {}, onError: "a" }, y: () => {}, a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { x: END, y: "b", a: END, b: END },
});
