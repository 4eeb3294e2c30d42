// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function isSpent({ n }: { n: number }, { max = 3 } = {}) {
  return n >= max;
}

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (isSpent(s) ? END : "work") },
});
