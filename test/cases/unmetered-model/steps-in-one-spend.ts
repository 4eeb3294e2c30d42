// expect: unmetered-model warning
// says: run.spend counts one call
// calls: 5
import { generateText, stepCountIs } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 1,
      run: async (_s, run) => {
        await run.spend(
          "gpt-5",
          () => generateText({ model: "openai/gpt-5", prompt: "q", stopWhen: stepCountIs(5) }),
          () => ({ inputTokens: 1, outputTokens: 1 }),
        );
      },
    },
  },
  edges: { work: END },
});
