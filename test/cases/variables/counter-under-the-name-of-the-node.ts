// expect: ok
// bounds: work=3
// The counter's key is the node's name.
import { END, merge, state } from "graphc";

const S = state({ tries: merge<Record<string, number>>({}) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s, run) => ({ tries: { [run.node]: (s.tries[run.node] ?? 0) + 1 } }),
  },
  edges: { work: (s) => ((s.tries.work ?? 0) < 3 ? "work" : END) },
});
