// A message holds its tool calls in several places, and each client reads a different one.
import type { AIMessage, ToolCall } from "@langchain/core/messages";
import type { Values } from "../../engine/machine.js";
import { changed } from "./classes.js";

const STANDARD_CALLS = new Set<unknown>(["tool_call", "tool_call_chunk", "invalid_tool_call"]);

/** A copy of a message that has these calls, wherever a client looks for them. */
export function withCalls(message: AIMessage, calls: ToolCall[]): AIMessage {
  const { content, response_metadata: metadata } = message;
  const { output, output_version: version } = metadata as Values;
  const callOf = (id: unknown): ToolCall | undefined => calls.find((call) => call.id === id);
  const inBlock = (block: Values): Values => {
    const call = STANDARD_CALLS.has(block.type) || block.type === "tool_use" ? callOf(block.id) : undefined;
    if (!call) return block;
    const isEdited = message.tool_calls?.some(({ id, args }) => id === call.id && args !== call.args);
    return {
      ...block,
      name: call.name,
      ...(isEdited && { [block.type === "tool_use" ? "input" : "args"]: call.args }),
    };
  };
  // OpenAI's Responses API is sent its own items back.
  const inItem = (item: Values): Values => {
    const call = item.type === "function_call" ? callOf(item.call_id) : undefined;
    return call ? { ...item, name: call.name, arguments: JSON.stringify(call.args) } : item;
  };
  const blocks =
    typeof content === "string" ? content : version === "v1" ? standard(content, calls) : content.map(inBlock);
  return changed(message, {
    tool_calls: calls,
    invalid_tool_calls: [],
    content: blocks as AIMessage["content"],
    ...(Array.isArray(output) && { response_metadata: { ...metadata, output: (output as Values[]).map(inItem) } }),
  });
}

/** With standard blocks, a call that has no `tool_call` block is not sent, and its result then answers nothing. */
function standard(blocks: readonly Values[], calls: readonly ToolCall[]): Values[] {
  const own = ({ id }: ToolCall): Values | undefined =>
    blocks.find((block) => block.type === "tool_call" && block.id === id);
  return [
    ...blocks.filter(({ type }) => !STANDARD_CALLS.has(type)),
    ...calls.map((call) => ({ ...own(call), type: "tool_call", id: call.id, name: call.name, args: call.args })),
  ];
}
