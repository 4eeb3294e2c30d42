// expect: ok
import { END, state, value } from "graphc";

const S = state({ kind: value<"x" | "y">("x") });

export default S.graph({
  start: (s) => {
    switch (s.kind) {
      case "x":
        return "a";
      case "y":
        return END;
      default:
        return "b";
    }
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
