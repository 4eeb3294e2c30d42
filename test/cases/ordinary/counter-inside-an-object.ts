// expect: ok
// bounds: steps=3
import { END, merge, state } from "graphc";

const S = state({ meta: merge({ n: 0 }) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ meta: { n: s.meta.n + 1 } }) },
  edges: { work: (s) => (s.meta.n >= 3 ? END : "work") },
});
