// expect: ok
import { END, state, value } from "graphc";

const S = state({ kind: value<"x" | "y" | null>(null) });

export default S.graph({
  start: { route: (s) => s.kind || "x", to: { x: "a", y: "b" } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
