import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import agent from "../../generated/langchain-agent.js";

export default (model: BaseChatModel) => async () =>
  (await agent.invoke({ messages: "go" }, { context: { model } })).messages.at(-1)!.text;
