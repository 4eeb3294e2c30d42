// expect: unknown-field
import { END, state, value, type StateOf } from "graphc";

const S = state({ text: value("") });

function work(): Partial<StateOf<typeof S>> {
  return { txet: "a" };
}

export default S.graph({
  start: "work",
  nodes: { work: work },
  edges: { work: END },
});
