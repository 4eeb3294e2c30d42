// expect: unbounded-loop
// An `undefined` stays at the head.
import { END, state, value } from "graphc";

export default state({ queue: value<({ id: string } | undefined)[]>([]) }).graph({
  input: ["queue"],
  start: "work",
  nodes: {
    work: (s) => {
      const [job, ...rest] = s.queue;
      if (job === undefined) return {};
      return { queue: rest };
    },
  },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
