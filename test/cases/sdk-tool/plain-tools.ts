// expect: ok
// calls: 3
import { generateText, stepCountIs } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S, search } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        stopWhen: stepCountIs(3),
        tools: { search },
      });
      run.interrupt("Done?");
    },
  },
  edges: { work: END },
});
