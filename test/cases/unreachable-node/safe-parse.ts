// expect: ok
import { END, state, sum } from "graphc";
import { z } from "zod";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: async (_s, run) => {
    const parsed = z.enum(["a"]).safeParse(await run.context.ask());
    return parsed.success ? parsed.data : "b";
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
