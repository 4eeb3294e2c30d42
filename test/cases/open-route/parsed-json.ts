// expect: open-route
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: async (_s, run) => JSON.parse(await run.context.ask()).next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
