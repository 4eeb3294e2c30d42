// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let text: string;
      do {
        text = run.interrupt<string>("name?");
      } while (!text);
      return { text };
    },
  },
  edges: { work: (s) => (s.text === "bye" ? END : "work") },
});
