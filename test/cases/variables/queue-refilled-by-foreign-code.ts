// expect: unbounded-loop
// Code that cannot be read gets the queue, and may add to it.
import { END, state, value } from "graphc";
declare function refill(o: { q: string[] }): void;
const S = state({ q: value<string[]>([]) });

export default S.graph({
  input: ["q"],
  start: "work",
  nodes: {
    work: async (s) => {
      const q = s.q.slice(1);
      refill({ q });
      return { q };
    },
  },
  edges: { work: (s) => (s.q.length > 0 ? "work" : END) },
});
