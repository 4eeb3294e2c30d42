// expect: state-mutation
import { END, merge, state } from "graphc";

const S = state({ meta: merge<Record<string, number>>() });

export default S.graph({
  start: "work",
  nodes: {
    work: ({ meta }) => {
      delete meta.old;
    },
  },
  edges: { work: END },
});
