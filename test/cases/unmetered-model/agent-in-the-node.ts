// expect: ok
// calls: 4
import { ToolLoopAgent } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S, search } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 4,
      run: async (_s, run) => {
        await new ToolLoopAgent({ model: inRun(run, run.context.model), tools: { search } }).generate({ prompt: "q" });
      },
    },
  },
  edges: { work: END },
});
