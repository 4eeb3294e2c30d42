// expect: unmetered-model warning
import { generateText } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "../ai/shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (s, run) => {
      const model = s.used > 0 ? inRun(run, run.context.model) : run.context.model;
      await generateText({ model, prompt: "q" });
    },
  },
  edges: { work: END },
});
