// expect: update-type
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => run.context.ask() },
  edges: { work: END },
});
