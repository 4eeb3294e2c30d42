// expect: ok
// bounds: steps=5
import { END, state } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { messages } from "graphc/langchain";

export default state({ messages: messages() })
  .context<{ model: BaseChatModel }>()
  .graph({
    start: "work",
    nodes: { work: async (s, run) => ({ messages: [await run.context.model.invoke(s.messages)] }) },
    edges: { work: (s) => (s.messages.length > 4 ? END : "work") },
  });
