// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ text: s.text.split(" ").reverse().join(" ") }) },
  edges: { work: END },
});
