// expect: update-type
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ text: null }) },
  edges: { work: END },
});
