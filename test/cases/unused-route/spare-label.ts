// expect: unused-route warning
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: { route: (_s, run) => run.context.pick(), to: { a: "a", b: "b", c: END } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
