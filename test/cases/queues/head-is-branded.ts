// expect: unbounded-loop
// An empty text stays at the head.
import { END, state, value } from "graphc";

export default state({ queue: value<(string & { brand: "id" })[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (!job) return {};
      return { queue: rest };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
