// expect: ok
// calls: 2
import { generateText, type LanguageModel } from "ai";
import { openai } from "@ai-sdk/openai";
import { END, type Run } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

const modelOf = (run: Run) => inRun(run, openai("gpt-5"));
const write = (options: { model: LanguageModel; prompt: string }) => generateText({ ...options, temperature: 0 });

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 2,
      run: async (s, run) => {
        for (const prompt of s.log) await write({ model: modelOf(run), prompt });
      },
    },
  },
  edges: { work: END },
});
