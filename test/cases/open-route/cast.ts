// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: async (_s, run) => (await run.context.ask()) as "a" | "b",
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
