// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ jobs: value(new Map<string, { done: boolean }>()) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      for (const job of s.jobs.values()) job.done = true;
    },
  },
  edges: { work: END },
});
