// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function make() {
  let calls = 0;
  return () => (++calls < 3 ? ("work" as const) : END);
}

export default S.graph({
  start: "work",
  nodes: { work: () => {} },
  edges: { work: make() },
});
