// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: async (_s, run) => {
    const text = await run.context.ask();
    return text === "a" || text === "b" ? text : END;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
