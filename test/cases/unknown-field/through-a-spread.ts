// expect: unknown-field
import { END, state, sum, value } from "graphc";

const S = state({ text: value(""), n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ n: 1, ...(run.context.ok() ? { txet: "a" } : {}) }) },
  edges: { work: END },
});
