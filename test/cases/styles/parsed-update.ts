// expect: ok
import { END, state, sum, value } from "graphc";

const S = state({ text: value(""), n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: async (_s, run) => JSON.parse(await run.context.ask()) },
  edges: { work: END },
});
