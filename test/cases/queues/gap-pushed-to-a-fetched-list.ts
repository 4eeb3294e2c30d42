// expect: unbounded-loop
import { END, state, value } from "graphc";

type Job = { id: string };

export default state({ queue: value<Job[]>([]) })
  .context<{ byId: Record<string, Job>; jobs(): Job[] }>()
  .graph({
    input: ["queue"],
    start: "fill",
    nodes: {
      fill: (_s, { context }) => {
        const l = context.jobs();
        l.push(context.byId.x!);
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
