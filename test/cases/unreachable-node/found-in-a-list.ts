// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

const NAMES = ["a", "b"] as const;

export default S.graph({
  start: async (_s, run) => {
    const text = await run.context.ask();
    return NAMES.find((name) => text.includes(name)) ?? END;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
