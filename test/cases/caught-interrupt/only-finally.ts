// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      try {
        return { text: run.interrupt<string>("name?") };
      } finally {
        console.log("asked");
      }
    },
  },
  edges: { work: END },
});
