// expect: unbounded-loop
// The queue gains what it loses.
import { END, state, value } from "graphc";

const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: [],
  start: "init",
  nodes: {
    init: () => ({ q: ["a", "b", "c"] }),
    work: async (s) => {
      const q = s.q.slice(1);
      const add = q.push.bind(q);
      add("x");
      return { q };
    },
  },
  edges: { init: "work", work: (s) => (s.q.length > 0 ? "work" : END) },
});
