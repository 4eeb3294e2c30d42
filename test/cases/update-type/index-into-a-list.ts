// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

const WORDS = ["a", "b"];

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ text: WORDS[s.text.length % 2] as string }) },
  edges: { work: END },
});
