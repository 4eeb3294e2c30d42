// expect: ok
import { END, merge, state } from "graphc";

const S = state({ meta: merge<Record<string, number>>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const meta: Record<string, number> = {};
      for (const key of run.context.list()) meta[key] = 1;
      return { meta };
    },
  },
  edges: { work: END },
});
