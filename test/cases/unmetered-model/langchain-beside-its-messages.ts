// expect: unmetered-model warning
// says: LangChain
// calls: 1
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.context<{ chat: BaseChatModel }>().graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await run.context.chat.invoke("q");
    },
  },
  edges: { work: END },
});
