// expect: unmetered-model warning
// says: the `budget` of
// calls: 5
import { generateText, stepCountIs } from "ai";
import { openai } from "@ai-sdk/openai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  budget: { calls: 2 },
  start: "work",
  nodes: {
    work: async () => {
      await generateText({ model: openai("gpt-5"), prompt: "q", stopWhen: stepCountIs(5) });
    },
  },
  edges: { work: END },
});
