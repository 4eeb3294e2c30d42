// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: (_s, run) => [...new Set([run.context.pick(), run.context.pick()])],
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
