// expect: type-error
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: s.m + 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
