// expect: open-route
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "a",
  nodes: { a: async (_s, run) => goto(await run.context.ask()), b: () => goto(END) },
});
