// expect: sdk-tool warning
import { generateText, stepCountIs, tool } from "ai";
import { END, type Run } from "graphc";
import { inRun } from "graphc/ai";
import { described, S } from "../ai/shared.js";

const pay = tool({
  ...described,
  execute: async ({ text }, options) => (options.experimental_context as Run).interrupt<string>(text),
});

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        stopWhen: stepCountIs(3),
        tools: { pay },
        experimental_context: run,
      });
    },
  },
  edges: { work: END },
});
