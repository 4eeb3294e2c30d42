// expect: unbounded-loop
// The queue may gain more than it loses.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) }).context<{ list: () => string[] }>();

export default S.graph({
  input: [],
  start: "init",
  nodes: {
    init: () => ({ q: ["a", "b", "c"] }),
    work: async (s, run) => {
      const q = s.q.slice(1);
      q.push.apply(q, run.context.list());
      return { q };
    },
  },
  edges: { init: "work", work: (s) => (s.q.length > 0 ? "work" : END) },
});
