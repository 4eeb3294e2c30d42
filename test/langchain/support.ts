import type { AIMessage, BaseMessage, ToolMessage } from "@langchain/core/messages";
import { ScriptedModel, type Line } from "../../specs/support/scripted-model.js";

/** A model that says these lines in turn. */
export function saying(...script: Line[]) {
  return new ScriptedModel(() => script.shift() ?? Promise.reject(new Error("the script has run out")));
}

/** A history in short. `!` marks a failed result, and a message with calls shows their names. */
export function lines(messages: readonly BaseMessage[]) {
  return messages.map((message) => {
    const calls = (message as AIMessage).tool_calls?.map(({ name }) => name).join(", ");
    return `${message.type}${(message as ToolMessage).status === "error" ? "!" : ""}: ${calls || message.text}`;
  });
}

export async function eventsOf(stream: AsyncIterable<any>, type?: string) {
  const events: any[] = [];
  for await (const event of stream) if (type === undefined || event.type === type) events.push(event);
  return events;
}

export const IMPORTS = `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
  import { tool } from "@langchain/core/tools";
  import { hasToolCalls, messages, stateTool, toolAgent, toolNode } from "graphc/langchain";
  import { z } from "zod";`;
