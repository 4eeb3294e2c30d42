// expect: ok
import { END, state, value, type UpdateOf } from "graphc";

const S = state({ a: value(""), b: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      const update: UpdateOf<typeof S> = {};
      for (const key of ["a", "b"] as const) update[key] = await run.context.ask();
      return update;
    },
  },
  edges: { work: END },
});
