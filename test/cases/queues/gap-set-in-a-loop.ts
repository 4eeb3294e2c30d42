// expect: unbounded-loop
import { END, state, value } from "graphc";

type Job = { id: string };

export default state({ queue: value<Job[]>([]) })
  .context<{ byId: Record<string, Job>; jobs(): Job[] }>()
  .graph({
    input: ["queue"],
    start: "fill",
    nodes: {
      fill: (s, { context }) => {
        const r = s.queue.map((j) => ({ j }));
        for (const x of r) x.j = context.byId[x.j.id]!;
        return { queue: r.map((x) => x.j) };
      },
      take: (s) => {
        const [job, ...rest] = s.queue;
        if (!job) return {};
        return { queue: rest };
      },
    },
    edges: { fill: "take", take: (s) => (s.queue.length > 0 ? "take" : END) },
  });
