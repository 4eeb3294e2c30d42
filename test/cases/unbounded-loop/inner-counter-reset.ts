// expect: ok
// bounds: steps=8 inner=6 outer=2
import { END, state, sum, value } from "graphc";

const S = state({ i: value(0), o: sum() });

export default S.graph({
  start: "inner",
  nodes: { inner: (s) => ({ i: s.i + 1 }), outer: () => ({ i: 0, o: 1 }) },
  edges: { inner: (s) => (s.i < 3 ? "inner" : "outer"), outer: (s) => (s.o < 2 ? "inner" : END) },
});
