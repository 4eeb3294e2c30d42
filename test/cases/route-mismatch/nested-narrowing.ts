// expect: ok
import { END, state, value } from "graphc";

const S = state({ plan: value<{ kind: "x" | "y" | "z" }>({ kind: "x" }) });

export default S.graph({
  start: {
    route: (s) => {
      if (s.plan.kind === "z") return "x";
      return s.plan.kind;
    },
    to: { x: "a", y: "b" },
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
