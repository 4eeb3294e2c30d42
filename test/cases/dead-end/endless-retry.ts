// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "a",
  nodes: {
    a: async (_s, run) => {
      while (true) {
        if (await run.context.ask()) return goto("b");
      }
    },
    b: () => goto(END),
  },
});
