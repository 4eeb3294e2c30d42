// expect: unbounded-loop
// The factory is used for texts.
import { END, state, value } from "graphc";

function drain<T>(first: T[]) {
  return state({ queue: value<T[]>(first) }).graph({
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
}

export default drain([""]);
