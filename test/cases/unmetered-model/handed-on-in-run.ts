// expect: ok
// calls: 3
import type { LanguageModel } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

declare function research(model: LanguageModel): Promise<string>;

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 3,
      run: async (_s, run) => {
        await research(inRun(run, run.context.model));
      },
    },
  },
  edges: { work: END },
});
