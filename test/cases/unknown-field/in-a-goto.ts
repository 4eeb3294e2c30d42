// expect: unknown-field
import { END, goto, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: () => goto(END, { txet: "a" }) },
  edges: { work: END },
});
