// expect: data-bound
// Each item that is written is there.
import { END, state, value } from "graphc";

export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "plan",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (!job) return {};
      return { queue: rest };
    },
    plan: (s) => ({ queue: s.queue.map(({ id }) => ({ id: id.trim() })) }),
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END), plan: "work" },
});
