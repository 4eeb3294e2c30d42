// expect: no-op-write
// A filtered history removes nothing from a `messages()` field, so the system notes stay.
import { END, state, sum } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

/** The chat, and how often it has been tidied. */
const S = state({ messages: messages(), cleanups: sum() }).context<{ model: BaseChatModel }>();
const withoutNotes = (all: readonly BaseMessage[]) => all.filter((m) => m.getType() !== "system");

export default S.graph({
  input: ["messages"],
  start: "chat",
  nodes: {
    chat: async (s, r) => ({ messages: await r.context.model.invoke([...s.messages]) }),
    tidy: ({ messages: history }) => ({ messages: withoutNotes(history), cleanups: 1 }),
  },
  edges: { chat: (s) => (s.messages.length > 20 ? "tidy" : END), tidy: END },
});
