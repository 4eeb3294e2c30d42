// expect: type-error
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean; max: number }>();

export default S.graph({
  start: (s, run) => {
    if (run.context.ok()) return "a";
    if (s.n > run.context.max) return "b";
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
