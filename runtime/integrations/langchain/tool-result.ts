// What a tool returns, as the message that a model is sent.
import { isDirectToolOutput, ToolMessage } from "@langchain/core/messages";
import type { ToolRunnableConfig } from "@langchain/core/tools";
import type { ToolCall, ToolScope } from "../../agents/library.js";
import { isBlocks } from "./blocks.js";
import { changed } from "./classes.js";
import { jsonText, wellFormed } from "../../agents/json-text.js";

/** Any of LangChain's kinds of tool. */
export interface Tool {
  readonly name: string;
  readonly schema?: unknown;
  readonly returnDirect?: boolean | undefined;
  invoke(call: never, config?: never): Promise<unknown>;
}

/** The parts of LangChain's `StructuredTool` that stand between its function and its result. */
interface Structured {
  responseFormat?: string;
  _call?: (this: Structured, args: unknown, manager: unknown, config?: ToolRunnableConfig) => unknown;
}

const watched = new WeakSet<object>();
/** The calls that graphc has made, with the scope of each that is for a stateTool. */
export const ownCalls = new WeakMap<object, ToolScope | undefined>();

export async function resultOf(tool: Tool, given: ToolCall, scope: ToolScope): Promise<ToolMessage> {
  watch(tool as Structured);
  const call = { ...given, type: "tool_call" };
  ownCalls.set(call, "~fields" in tool ? scope : undefined);
  const output = await tool.invoke(call as never);
  if (!ToolMessage.isInstance(output))
    return new ToolMessage({ tool_call_id: call.id, name: call.name, status: "success", content: contentOf(output) });
  const content = contentOf(output.content);
  const isSound = content === output.content && output.tool_call_id === call.id;
  return isSound ? output : changed(output, { content, tool_call_id: call.id });
}

function contentOf(value: unknown): ToolMessage["content"] {
  if (typeof value === "string") return wellFormed(value);
  if (!isBlocks(value)) return jsonText(value);
  const blocks = value.map((block) =>
    typeof block.text === "string" ? { ...block, text: wellFormed(block.text) } : block,
  );
  return blocks as ToolMessage["content"];
}

/**
 * LangChain turns a result into text before any caller or callback sees it, so this steps in between. It changes the
 * tool itself, since a copy would lack a subclass's private fields, and leaves alone any call that is not graphc's.
 */
function watch(tool: Structured): void {
  const { _call: original } = tool;
  if (typeof original !== "function" || watched.has(tool)) return;
  watched.add(tool);
  const value: Structured["_call"] = function (...args) {
    const output = original.apply(this, args);
    const call = args[2]?.toolCall;
    return call && ownCalls.has(call) ? converted(output, this.responseFormat === "content_and_artifact") : output;
  };
  Reflect.defineProperty(tool, "_call", { value, configurable: true, writable: true });
}

async function converted(pending: unknown, hasArtifact: boolean): Promise<unknown> {
  const one = (value: unknown): unknown => (isDirectToolOutput(value) ? value : contentOf(value));
  const whole = (value: unknown): unknown =>
    !hasArtifact ? one(value) : Array.isArray(value) && value.length === 2 ? [one(value[0]), value[1]] : value;
  const output: unknown = await pending;
  if (!isGenerator(output)) return whole(output);
  // What a tool yields is its progress, and what it returns is its result.
  return (async function* (): AsyncGenerator {
    return whole(yield* output);
  })();
}

/** LangChain would also take `map.values()` for one, and send nothing of it. */
function isGenerator(value: unknown): value is AsyncGenerator {
  if (typeof value !== "object" || value === null || !("next" in value)) return false;
  return Symbol.asyncIterator in value || Object.prototype.toString.call(value) === "[object Generator]";
}
