// expect: unbounded-loop
// No list has anything under 0.5.
import { END, state, value } from "graphc";

export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const job = s.queue[0.5];
      if (!job) return {};
      return { queue: s.queue.slice(1) };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
