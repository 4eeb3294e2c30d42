// expect: unbounded-loop
// No list has anything under -1.
import { END, state, value } from "graphc";

export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const job = s.queue[-1];
      if (!job) return {};
      return { queue: s.queue.slice(0, -1) };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
