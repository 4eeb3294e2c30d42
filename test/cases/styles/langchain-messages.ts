// expect: ok
import { append, END, state } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { SystemMessage, type BaseMessage } from "@langchain/core/messages";

const S = state({ messages: append<BaseMessage>() });

declare const model: BaseChatModel;

export default S.graph({
  start: "work",
  nodes: {
    work: async (s) => {
      const reply = await model.invoke([new SystemMessage("be brief"), ...s.messages]);
      return { messages: [reply] };
    },
  },
  edges: { work: END },
});
