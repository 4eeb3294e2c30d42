// expect: data-bound warning
// bounds: steps=null plan=1 work=null
import { END, state, value } from "graphc";

export default state({ total: value(0), i: value(0) })
  .context<{ list: () => string[] }>()
  .graph({
    input: [],
    start: "plan",
    nodes: { plan: (_s, run) => ({ total: run.context.list().length, i: 0 }), work: (s) => ({ i: s.i + 1 }) },
    edges: { plan: "work", work: (s) => (s.i >= s.total ? END : "work") },
  });
