// expect: ok
// calls: 1
import { generateText } from "ai";
import { END, state } from "graphc";
import { inRun } from "graphc/ai";
import * as langChain from "graphc/langchain";

export default state({ chat: langChain.messages() }).graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      return { chat: (await generateText({ model: inRun(run, "openai/gpt-5"), prompt: "q" })).text };
    },
  },
  edges: { work: END },
});
