// expect: unknown-field
import { END, state, value } from "graphc";

const S = state({ text: value("") });

function make() {
  return { txet: "a" };
}

export default S.graph({
  start: "work",
  nodes: { work: () => make() },
  edges: { work: END },
});
