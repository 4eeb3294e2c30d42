// expect: ok
// bounds: steps=4
import { END, state, sum, value } from "graphc";
import assert from "node:assert";
const S = state({ i: sum(), ok: value(false) });
export default S.graph({
  start: "a",
  nodes: {
    a: (s) => {
      assert(s.i < 3, "too many");
      return { i: 1, ok: Math.random() > 0.5 };
    },
  },
  edges: { a: (s) => (s.ok ? END : "a") },
});
