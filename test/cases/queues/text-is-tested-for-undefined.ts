// expect: data-bound
// An empty text is taken off like any other.
import { END, state, value } from "graphc";

export default state({ queue: value<string[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (job === undefined) return {};
      return { queue: rest };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
