// expect: update-type
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let text: string | undefined;
      for (const line of run.context.list()) text = line;
      return { text };
    },
  },
  edges: { work: END },
});
