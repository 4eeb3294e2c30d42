// expect: unbounded-loop
import { END, state, value } from "graphc";

type Job = { id: string };

export default state({ queue: value<Job[]>([]) })
  .context<{ byId: Record<string, Job>; jobs(): Job[] }>()
  .graph({
    input: ["queue"],
    start: "fill",
    nodes: {
      fill: (s) => {
        const l = [...s.queue];
        l.length = 5;
        return { queue: l };
      },
      take: (s) => {
        const [job, ...rest] = s.queue;
        if (!job) return {};
        return { queue: rest };
      },
    },
    edges: { fill: "take", take: (s) => (s.queue.length > 0 ? "take" : END) },
  });
