// expect: route-mismatch
import { END, state, value } from "graphc";

const S = state({ kind: value<"x" | "y" | "z">("x") });

export default S.graph({
  start: { route: (s) => s.kind, to: { x: "a", y: "b" } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
