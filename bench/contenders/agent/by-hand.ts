import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { HumanMessage, SystemMessage, type BaseMessage } from "@langchain/core/messages";
import { echo } from "../../specs/support/langchain-echo.js";

export default (model: BaseChatModel) => {
  const bound = model.bindTools!([echo]);
  return async () => {
    const messages: BaseMessage[] = [new SystemMessage("Use the tool."), new HumanMessage("go")];
    for (;;) {
      const reply = await bound.invoke(messages);
      if (!reply.tool_calls?.length) return reply.text;
      messages.push(reply, ...(await Promise.all(reply.tool_calls.map((call) => echo.invoke(call)))));
    }
  };
};
