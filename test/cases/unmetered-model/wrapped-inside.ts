// expect: ok
// calls: 1
import { generateText, wrapLanguageModel } from "ai";
import { openai } from "@ai-sdk/openai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

const logged = wrapLanguageModel({
  model: openai("gpt-5"),
  middleware: { specificationVersion: "v3", wrapGenerate: ({ doGenerate }) => doGenerate() },
});

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 1,
      run: async (_s, run) => {
        await generateText({ model: inRun(run, logged), prompt: "q" });
      },
    },
  },
  edges: { work: END },
});
