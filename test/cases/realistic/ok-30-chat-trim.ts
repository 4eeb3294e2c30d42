// expect: ok
// bounds: steps=2
// There is no loop, and old messages are removed by their ids.
import { END, state, value } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { RemoveMessage, SystemMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

const S = state({ messages: messages(), summary: value("") }).context<{ model: BaseChatModel }>();

export default S.graph({
  input: ["messages"],
  start: "chat",
  nodes: {
    chat: async (s, r) => ({
      messages: await r.context.model.invoke([new SystemMessage(s.summary), ...s.messages]),
    }),
    compact: async (s, r) => {
      const old = s.messages.slice(0, -4);
      const summary = await r.context.model.invoke([...old, new SystemMessage("Summarize the above.")]);
      return { summary: summary.text, messages: old.map((m) => new RemoveMessage({ id: m.id! })) };
    },
  },
  edges: { chat: (s) => (s.messages.length > 12 ? "compact" : END), compact: END },
});
