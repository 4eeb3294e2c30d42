// expect: ok
// bounds: steps=3
import { END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ n: sum(), text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let update: UpdateOf<typeof S> = { n: 1 };
      for (const text of run.context.list()) update = { ...update, text };
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
