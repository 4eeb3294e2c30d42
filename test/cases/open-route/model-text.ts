// expect: open-route
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: (_s, run) => run.context.ask(),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
