// expect: unmetered-model warning
// says: may not hold
// calls: null
import type { LanguageModel } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

declare function research(model: LanguageModel): Promise<string>;

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 3,
      run: async (_s, run) => {
        await research(run.context.model);
      },
    },
  },
  edges: { work: END },
});
