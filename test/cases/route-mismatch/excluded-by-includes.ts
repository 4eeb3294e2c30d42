// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: {
    route: async (_s, run) => {
      const text = await run.context.ask();
      return ["x", "y"].includes(text) ? text : "y";
    },
    to: { x: "a", y: "b" },
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
