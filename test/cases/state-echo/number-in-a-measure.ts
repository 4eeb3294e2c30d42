// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ n: `step ${s.n}`.length }) },
  edges: { work: END },
});
