import type { LanguageModel } from "ai";
import agent from "../../generated/ai-agent.js";

export default (model: LanguageModel) => async () => {
  const { content } = (await agent.invoke({ messages: "go" }, { context: { model } })).messages.at(-1)!;
  return typeof content === "string"
    ? content
    : content.map((part) => (part.type === "text" ? part.text : "")).join("");
};
