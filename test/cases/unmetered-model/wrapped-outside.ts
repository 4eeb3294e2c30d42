// expect: ok
// calls: 1
import { streamText, wrapLanguageModel } from "ai";
import { openai } from "@ai-sdk/openai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 1,
      run: async (_s, run) => {
        const model = wrapLanguageModel({
          model: inRun(run, openai("gpt-5")),
          middleware: { specificationVersion: "v3", transformParams: async ({ params }) => params },
        });
        await streamText({ model, prompt: "q" }).consumeStream();
      },
    },
  },
  edges: { work: END },
});
