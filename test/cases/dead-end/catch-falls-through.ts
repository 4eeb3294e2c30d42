// expect: dead-end
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "a",
  nodes: {
    a: async (_s, run) => {
      try {
        await run.context.ask();
        return goto("b");
      } catch {
        return { n: 1 };
      }
    },
    b: () => goto(END),
  },
});
