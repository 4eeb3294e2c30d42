// A model can make up a name for a tool that its own provider refuses in a history, such as `multi_tool_use.parallel`.
import type { AIMessage, ToolCall, ToolMessage } from "@langchain/core/messages";
import { withCalls } from "./call-copies.js";
import { changed } from "./classes.js";

/** OpenAI's rule, which is the strictest. */
function legal(name: string | undefined): string {
  return name?.replaceAll(/[^\w-]/g, "_").slice(0, 64) || "unknown";
}

/** A message and its results, with each made-up name made legal. A real tool keeps its name, whatever that is. */
export function withLegalNames(
  message: AIMessage,
  results: ToolMessage[],
  isMadeUp: (call: ToolCall, result: ToolMessage) => boolean,
): [AIMessage, ToolMessage[]] {
  const { tool_calls: calls = [] } = message;
  const names = new Map<string | undefined, string>();
  for (const call of calls.filter(({ name }) => legal(name) !== name)) {
    const result = results.find(({ tool_call_id: id }) => id === call.id);
    if (result && isMadeUp(call, result)) names.set(call.id, legal(call.name));
  }
  if (names.size === 0) return [message, results];
  const renamed = calls.map((call) => ({ ...call, name: names.get(call.id) ?? call.name }));
  const inResult = (result: ToolMessage): ToolMessage => {
    const name = names.get(result.tool_call_id);
    return name === undefined ? result : changed(result, { name });
  };
  return [withCalls(message, renamed), results.map(inResult)];
}
