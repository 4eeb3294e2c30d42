// expect: ok
import { END, state, value } from "graphc";

const S = state({ kind: value<"x" | "y">("x") });

const NEXT = { x: "a", y: "b" } as const;

export default S.graph({
  start: (s) => NEXT[s.kind],
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
