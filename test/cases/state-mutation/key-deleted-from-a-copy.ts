// expect: ok
import { END, merge, overwrite, state } from "graphc";

const S = state({ meta: merge<Record<string, number>>() });

export default S.graph({
  start: "work",
  nodes: {
    work: ({ meta }) => {
      const copy = { ...meta };
      delete copy.old;
      return { meta: overwrite(copy) };
    },
  },
  edges: { work: END },
});
