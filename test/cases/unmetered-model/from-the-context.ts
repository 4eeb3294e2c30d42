// expect: unmetered-model warning
// calls: 1
import { generateText } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({ model: run.context.model, prompt: "q" });
    },
  },
  edges: { work: END },
});
