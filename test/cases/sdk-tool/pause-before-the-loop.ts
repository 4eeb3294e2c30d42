// expect: ok
import { generateText, stepCountIs, tool } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { described, S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      const mayPay = run.interrupt<boolean>("May it pay?");
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        stopWhen: stepCountIs(3),
        tools: { pay: tool({ ...described, execute: async () => mayPay }) },
      });
    },
  },
  edges: { work: END },
});
