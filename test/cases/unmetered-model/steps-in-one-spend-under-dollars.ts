// expect: ok
// calls: 5
import { generateText, stepCountIs } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  budget: { usd: 1 },
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await run.spend(
        "gpt-5",
        () => generateText({ model: "openai/gpt-5", prompt: "q", stopWhen: stepCountIs(5) }),
        () => ({ inputTokens: 1, outputTokens: 1 }),
      );
    },
  },
  edges: { work: END },
});
