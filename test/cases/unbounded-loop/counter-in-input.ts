// expect: unbounded-loop
// says: listed in `input`
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  input: ["n"],
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
