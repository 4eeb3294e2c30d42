// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ left: value(3) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ left: s.left - 1 }) },
  edges: { work: (s) => (s.left ? "work" : END) },
});
