// expect: update-type
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ text: run.context.list().at(0) }) },
  edges: { work: END },
});
