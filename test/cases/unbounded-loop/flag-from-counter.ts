// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value(0), done: value(false) }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (s, run) => ({ n: s.n + 1, done: s.n + 1 >= 3 || run.context.ok() }) },
  edges: { work: (s) => (s.done ? END : "work") },
});
