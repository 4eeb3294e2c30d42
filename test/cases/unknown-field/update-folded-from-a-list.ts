// expect: unknown-field
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => run.context.list().reduce((update, line) => ({ ...update, txet: line }), {}) },
  edges: { work: END },
});
