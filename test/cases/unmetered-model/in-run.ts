// expect: ok
// calls: 2
import { generateText, stepCountIs } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

export default S.graph({
  budget: { calls: 2 },
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({ model: inRun(run, run.context.model), prompt: "q", stopWhen: stepCountIs(5) });
    },
  },
  edges: { work: END },
});
