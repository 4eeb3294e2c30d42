// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ i: value(0), o: value(0) });

export default S.graph({
  start: "inner",
  nodes: { inner: (s) => ({ i: s.i + 1, o: 0 }), outer: (s) => ({ i: 0, o: s.o + 1 }) },
  edges: { inner: (s) => (s.i < 3 ? "inner" : "outer"), outer: (s) => (s.o < 2 ? "inner" : END) },
});
