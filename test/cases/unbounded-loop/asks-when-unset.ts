// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ text: value<string | undefined>() });

export default S.graph({
  start: "work",
  nodes: { work: (s, run) => ({ text: s.text ?? run.interrupt<string>("next?") }) },
  edges: { work: (s) => (s.text === "bye" ? END : "work") },
});
