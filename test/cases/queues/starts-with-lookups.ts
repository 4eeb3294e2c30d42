// expect: unbounded-loop
// The initial value may have a gap.
import { END, state, value } from "graphc";

declare const ids: string[];
declare const byId: Record<string, { id: string }>;

export default state({ queue: value<{ id: string }[]>(ids.map((id) => byId[id]!)) }).graph({
  input: [],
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
