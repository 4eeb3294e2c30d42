// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let text = "";
      while (!text) text = run.interrupt<string>("name?");
      return { text };
    },
  },
  edges: { work: (s) => (s.text === "bye" ? END : "work") },
});
