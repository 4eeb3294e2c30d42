// expect: unbounded-loop
import { END, state, value } from "graphc";

type Job = { id: string };

export default state({ queue: value<Job[]>([]) })
  .context<{ byId: Record<string, Job>; jobs(): Job[] }>()
  .graph({
    input: ["queue"],
    start: "fill",
    nodes: {
      fill: () => {
        // oxlint-disable-next-line unicorn/no-new-array
        return { queue: new Array<Job>(3) };
      },
      take: (s) => {
        const [job, ...rest] = s.queue;
        if (!job) return {};
        return { queue: rest };
      },
    },
    edges: { fill: "take", take: (s) => (s.queue.length > 0 ? "take" : END) },
  });
