// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: () => new Promise<void>((resolve) => setTimeout(resolve, 1)) },
  edges: { work: END },
});
