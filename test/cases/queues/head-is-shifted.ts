// expect: data-bound
// A copy has the same items.
import { END, state, value } from "graphc";

export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const rest = [...s.queue];
      const job = rest.shift();
      if (!job) return {};
      return { queue: rest };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
