// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: () => {} },
  edges: { work: (_s, run) => (run.visit >= 3 ? END : "work") },
});
