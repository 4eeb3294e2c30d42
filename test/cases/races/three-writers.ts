// expect: write-conflict error
// Three writers of one field are one mistake.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: ["a", "b", "c"],
  nodes: { a: () => ({ best: "a" }), b: () => ({ best: "b" }), c: () => ({ best: "c" }) },
  edges: { a: END, b: END, c: END },
});
