// expect: ok
// bounds: steps=10
import { END, state, sum } from "graphc";

export default state({ n: sum() })
  .context<{ max: number }>()
  .graph({
    input: [],
    start: "work",
    nodes: { work: () => ({ n: 1 }) },
    edges: { work: (s, run) => (s.n >= Math.min(run.context.max || 3, 10) ? END : "work") },
  });
