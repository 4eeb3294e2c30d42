import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { reply, TURNS } from "./script.js";

class InstantModel extends BaseChatModel {
  _llmType(): string {
    return "instant";
  }

  override bindTools(): this {
    return this;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const results = messages.filter(({ type }) => type === "tool").map(({ content }) => content);
    const said = reply(results, TURNS);
    const fields =
      typeof said === "string"
        ? { content: said }
        : { content: "", tool_calls: [{ ...said, name: "echo", type: "tool_call" as const }] };
    return {
      generations: [{ text: fields.content, message: new AIMessage({ id: `ai${results.length}`, ...fields }) }],
    };
  }
}

export default new InstantModel({});
