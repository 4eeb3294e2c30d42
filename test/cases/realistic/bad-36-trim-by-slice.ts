// expect: no-op-write
// Writing back the last messages only replaces them by id, so nothing is trimmed.
import { END, state } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { messages } from "graphc/langchain";

const KEEP = 6;
const S = state({ messages: messages() }).context<{ model: BaseChatModel }>();

export default S.graph({
  input: ["messages"],
  start: "trim",
  nodes: {
    trim: (s) => {
      const recent = s.messages.slice(-KEEP);
      return { messages: recent };
    },
    chat: async (s, { context }) => ({ messages: await context.model.invoke([...s.messages]) }),
  },
  edges: { trim: "chat", chat: END },
});
