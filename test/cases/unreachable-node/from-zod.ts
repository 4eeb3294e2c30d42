// expect: ok
import { END, state, sum } from "graphc";
import { z } from "zod";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

const Choice = z.object({ next: z.enum(["a", "b"]) });

export default S.graph({
  start: async (_s, run) => Choice.parse(JSON.parse(await run.context.ask())).next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
