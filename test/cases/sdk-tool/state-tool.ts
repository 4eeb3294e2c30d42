// expect: sdk-tool warning
// says: "note" is a stateTool
import { generateText, stepCountIs } from "ai";
import { END } from "graphc";
import { inRun, stateTool } from "graphc/ai";
import { described, S, search } from "../ai/shared.js";

const note = stateTool(S, described, ({ text }) => text);

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await generateText({
        model: inRun(run, run.context.model),
        prompt: "q",
        stopWhen: stepCountIs(3),
        tools: { search, note },
      });
    },
  },
  edges: { work: END },
});
