// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const OPTIONS = { max: 3 };
function until(options: { max?: number }) {
  return (s: { n: number }) => (s.n >= (options.max ?? 9) ? END : "work");
}

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: until(OPTIONS) },
});
