// expect: data-bound
// Only an empty queue has a falsy head.
import { END, state, value } from "graphc";

export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const job = s.queue[0];
      if (!job) return {};
      return { queue: s.queue.slice(1) };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
