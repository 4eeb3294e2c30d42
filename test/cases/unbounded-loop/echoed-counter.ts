// expect: state-echo
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: s.n + 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
