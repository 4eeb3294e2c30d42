// expect: write-conflict error
// The child writes in its second step, which is still the first of its parent.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

const child = S.graph({
  start: "first",
  nodes: { first: () => {}, second: () => ({ best: "child" }) },
  edges: { first: "second", second: END },
});

export default S.graph({
  start: ["a", "b"],
  nodes: { a: { graph: child }, b: () => ({ best: "b" }) },
  edges: { a: END, b: END },
});
