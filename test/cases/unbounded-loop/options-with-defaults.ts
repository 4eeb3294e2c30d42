// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function until(options: { max?: number; quiet?: boolean }) {
  const { max } = { max: 9, ...options };
  return (s: { n: number }) => (s.n >= max ? END : "work");
}

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: until({ max: 3 }) },
});
