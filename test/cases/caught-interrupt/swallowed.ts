// expect: caught-interrupt warning
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      try {
        return { text: run.interrupt<string>("name?") };
      } catch {
        return { text: "" };
      }
    },
  },
  edges: { work: END },
});
