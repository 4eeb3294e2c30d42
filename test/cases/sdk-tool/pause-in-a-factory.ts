// expect: sdk-tool warning
import { generateText, stepCountIs, tool } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { described, S } from "../ai/shared.js";

const toolsOf = (confirm: (text: string) => boolean) => ({
  pay: tool({ ...described, execute: async ({ text }) => confirm(text) }),
});

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        stopWhen: stepCountIs(3),
        tools: toolsOf((text) => run.interrupt<boolean>(text)),
      });
    },
  },
  edges: { work: END },
});
