// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ done: value(false) }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ done: run.context.ok() }) },
  edges: { work: (s) => (s.done ? END : "work") },
});
