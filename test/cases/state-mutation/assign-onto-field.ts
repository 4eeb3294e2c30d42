// expect: state-mutation
import { END, merge, state } from "graphc";

const S = state({ meta: merge({ a: 1 }) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      Object.assign(s.meta, { a: 2 });
    },
  },
  edges: { work: END },
});
