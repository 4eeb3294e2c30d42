// A chat model that is no model: a function says what it answers. It streams and calls tools as a real one does.
import type { CallbackManagerForLLMRun } from "@langchain/core/callbacks/manager";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk, type BaseMessage, type UsageMetadata } from "@langchain/core/messages";
import { ChatGenerationChunk, type ChatResult } from "@langchain/core/outputs";

/** Text, or calls of tools as their names and arguments. */
export type Line = string | [name: string, args: object][];
export type Script = (messages: BaseMessage[]) => Line | Promise<Line>;

/** Plays the part whose words are in the system message. */
export function byPrompt(parts: readonly (readonly [words: string, script: Script])[]): Script {
  return (messages) => {
    const part = parts.find(([words]) => messages[0]?.text.includes(words));
    if (!part) throw new Error("the scripted model has no part for this prompt");
    return part[1](messages);
  };
}

/** A real model takes about four characters for a token, and a few more for each message. */
function usageOf(messages: BaseMessage[], line: Line): UsageMetadata {
  const count = (text: string): number => 3 + Math.ceil(text.length / 4);
  const input = messages.reduce((total, { text }) => total + count(text), 0);
  const output = count(typeof line === "string" ? line : JSON.stringify(line));
  return { input_tokens: input, output_tokens: output, total_tokens: input + output };
}

export class ScriptedModel extends BaseChatModel {
  readonly model = "scripted";
  private readonly script: Script;

  constructor(script: Script) {
    super({});
    this.script = script;
  }

  _llmType(): string {
    return "scripted";
  }

  override bindTools(): this {
    return this;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const message = await this.replyTo(messages);
    return { generations: [{ text: message.text, message }] };
  }

  private async replyTo(messages: BaseMessage[]): Promise<AIMessageChunk> {
    const line = await this.script(messages);
    const calls = typeof line === "string" ? [] : line.map(([name, args]) => ({ id: crypto.randomUUID(), name, args }));
    const text = typeof line === "string" ? line : "";
    const message = new AIMessageChunk({ id: crypto.randomUUID(), content: text, tool_calls: calls });
    message.usage_metadata = usageOf(messages, line);
    return message;
  }

  override async *_streamResponseChunks(
    messages: BaseMessage[],
    _options: unknown,
    run?: CallbackManagerForLLMRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    const { id, text, tool_calls: calls = [], usage_metadata: usage } = await this.replyTo(messages);
    const fragments = calls.map((call, index) => ({
      ...call,
      index,
      args: JSON.stringify(call.args),
      type: "tool_call_chunk" as const,
    }));
    const words = text.split(/(?<= )/);
    for (const [index, word] of words.entries()) {
      const message = new AIMessageChunk({ id: id!, content: word, tool_call_chunks: index === 0 ? fragments : [] });
      if (usage && index === words.length - 1) message.usage_metadata = usage;
      const chunk = new ChatGenerationChunk({ text: word, message });
      yield chunk;
      await run?.handleLLMNewToken(word, undefined, undefined, undefined, undefined, { chunk });
    }
  }
}
