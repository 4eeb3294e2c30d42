// expect: unmetered-model warning
// says: the `calls` of "work" does not hold
// calls: null
import { generateText } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: {
      calls: 2,
      run: async (s) => {
        for (const prompt of s.log) await generateText({ model: "openai/gpt-5", prompt });
      },
    },
  },
  edges: { work: END },
});
