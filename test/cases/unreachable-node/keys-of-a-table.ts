// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

const WANTED = { a: 1, b: 2 };

export default S.graph({
  start: (_s, run) => (Object.keys(WANTED) as ("a" | "b")[]).filter(() => run.context.ok()),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
