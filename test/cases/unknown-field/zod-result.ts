// expect: ok
import { END, state, value } from "graphc";
import { z } from "zod";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: { work: async (_s, run) => z.object({ text: z.string() }).parse(await run.context.ask()) },
  edges: { work: END },
});
