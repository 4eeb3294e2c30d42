// expect: unbounded-loop
import { END, state, sum, value } from "graphc";
import assert from "node:assert";
const S = state({ i: sum(), ok: value(false) });
export default S.graph({
  start: "a",
  nodes: {
    a: (s) => {
      try {
        assert(s.i < 3);
      } catch {
        console.log("too many");
      }
      return { i: 1, ok: Math.random() > 0.5 };
    },
  },
  edges: { a: (s) => (s.ok ? END : "a") },
});
