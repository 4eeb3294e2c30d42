// expect: unbounded-loop
// The gap comes along from another field.
import { END, state, value } from "graphc";

declare const byId: Record<string, { id: string }>;
export default state({ queue: value<{ id: string }[]>([]), found: value<{ id: string }[]>([]) }).graph({
  input: ["queue"],
  start: "plan",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (!job) return {};
      return { queue: rest };
    },
    copy: (s) => ({ queue: s.found }),
    plan: (s) => ({ found: s.queue.map(({ id }) => byId[id]!) }),
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END), plan: "copy", copy: "work" },
});
