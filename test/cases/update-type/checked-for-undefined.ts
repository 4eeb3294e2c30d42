// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const text = run.context.list().at(0);
      return text === undefined ? {} : { text };
    },
  },
  edges: { work: END },
});
