// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ jobs: value<Record<string, { done: boolean }>>({}) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      for (const [, job] of Object.entries(s.jobs)) job.done = true;
    },
  },
  edges: { work: END },
});
