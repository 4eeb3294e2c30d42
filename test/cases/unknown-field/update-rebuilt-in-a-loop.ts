// expect: unknown-field
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let update = {};
      for (const line of run.context.list()) update = { ...update, txet: line };
      return update;
    },
  },
  edges: { work: END },
});
