// expect: ok
// bounds: steps=2 b=1
// `b` waits for `a`.
import { END, state, value } from "graphc";

const S = state({ best: value("") });

export default S.graph({
  start: ["a", "b"],
  nodes: { a: () => ({ best: "a" }), b: { join: true, run: () => ({ best: "b" }) } },
  edges: { a: "b", b: END },
});
