// expect: unbounded-loop
// A lookup that finds nothing leaves a gap, whatever its type says.
import { END, state, value } from "graphc";

declare const byId: Record<string, { id: string }>;
export default state({ queue: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "plan",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (!job) return {};
      return { queue: rest };
    },
    plan: (s) => ({ queue: s.queue.map(({ id }) => byId[id]!) }),
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END), plan: "work" },
});
