// expect: ok
// bounds: search=4
import { END, send, state, value } from "graphc";

export default state({ queries: value<string[]>([]) })
  .context<{ plan: () => string[] }>()
  .graph({
    start: "plan",
    nodes: { plan: (_s, run) => ({ queries: run.context.plan().slice(0, 4) }), search: { each: (_q: string) => {} } },
    edges: { plan: (s) => s.queries.map((q) => (q ? send("search", q) : send("search", "all"))), search: END },
  });
