// expect: ok
// bounds: steps=null
// The outer loop is meant to have no bound, and the inner one ends by its flag.
import { END, state, value } from "graphc";

export default state({ retried: value(false) })
  .context<{ ok: () => boolean }>()
  .graph({
    start: "next",
    nodes: {
      next: { limit: Infinity, run: () => ({ retried: false }) },
      work: () => {},
      retry: () => ({ retried: true }),
    },
    edges: {
      next: (_s, run) => (run.context.ok() ? END : "work"),
      work: (s) => (s.retried ? "next" : "retry"),
      retry: "work",
    },
  });
