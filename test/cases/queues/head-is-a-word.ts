// expect: data-bound
// No word of the type is empty.
import { END, state, value } from "graphc";

export default state({ queue: value<("fetch" | "parse")[]>([]) }).graph({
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
