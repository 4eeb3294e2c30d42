// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: { route: (_s, run) => `to-${run.context.pick()}` as const, to: { "to-a": "a", "to-b": "b" } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
