// expect: unmetered-model warning
import { generateText } from "ai";
import { openai } from "@ai-sdk/openai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        prepareStep: () => ({ model: openai("gpt-5") }),
      });
    },
  },
  edges: { work: END },
});
