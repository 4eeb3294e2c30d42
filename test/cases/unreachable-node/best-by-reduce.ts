// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

const NAMES = ["a", "b"] as const;

export default S.graph({
  start: (_s, run) => NAMES.reduce((best, name) => (run.context.ok() ? name : best)),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
