// expect: ok
// calls: 2
import { generateText, type LanguageModel } from "ai";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";
import { inRun } from "graphc/ai";

export default state({})
  .context<{ model: LanguageModel; chat: BaseChatModel }>()
  .graph({
    budget: { calls: 2 },
    start: "work",
    nodes: {
      work: async (_s, run) => {
        await generateText({ model: inRun(run, run.context.model), prompt: "q" });
        await run.context.chat.invoke("q");
      },
    },
    edges: { work: END },
  });
