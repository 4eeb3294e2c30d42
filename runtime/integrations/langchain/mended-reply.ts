// Anthropic gives replies that it refuses to be sent back: empty ones, and those that stop amid a tool of its own.
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { Values } from "../../engine/machine.js";
import { withCalls } from "./call-copies.js";
import { changed } from "./classes.js";
import { providerOf } from "./finish.js";

const NO_REPLY = "(no reply)";
const THOUGHTS = new Set<unknown>(["thinking", "redacted_thinking", "reasoning"]);
const OWN_CALLS = new Set<unknown>(["server_tool_use", "server_tool_call"]);
/** What OpenAI's replies can hold beside their content. */
const BESIDE_CONTENT = ["audio", "function_call", "refusal", "tool_calls", "tool_outputs"];

function blocksOf({ content }: BaseMessage): Values[] {
  return typeof content === "string" ? [] : content;
}

function filterBlocks(message: AIMessage, isKept: (block: Values) => boolean): AIMessage {
  const blocks = blocksOf(message);
  return blocks.every(isKept) ? message : changed(message, { content: blocks.filter(isKept) as AIMessage["content"] });
}

/** A stream leaves text blocks with no text, and standard blocks whose arguments are still the text that came. */
export function tidied(given: AIMessage): AIMessage {
  const { tool_calls: calls = [], invalid_tool_calls: invalid = [] } = given;
  const isRaw = blocksOf(given).some(({ type, args }) => type === "tool_call" && typeof args === "string");
  const message = isRaw && invalid.length === 0 ? withCalls(given, calls) : given;
  return providerOf(message) === "openai"
    ? message
    : filterBlocks(message, ({ type, text }) => type !== "text" || text !== "");
}

/** The reply at `place`, as a provider takes it back. */
export function mendedReply(history: readonly BaseMessage[], place: number): AIMessage {
  const given = history[place] as AIMessage;
  // A model goes on from a reply that stands last.
  if (place === history.length - 1) return given;
  if (typeof given.content === "string" && /\S/.test(given.content)) return given;
  const reply = filterBlocks(tidied(given), ({ type, id }) => !OWN_CALLS.has(type) || !isDropped(history, place, id));
  if (!isEmpty(reply)) return reply;
  const thoughts = blocksOf(reply).filter(({ type }) => THOUGHTS.has(type));
  const content = typeof reply.content === "string" ? NO_REPLY : [...thoughts, { type: "text", text: NO_REPLY }];
  return changed(reply, { content: content as AIMessage["content"] });
}

/** Whether a person has spoken before a tool that the provider runs itself came to its result. */
function isDropped(history: readonly BaseMessage[], place: number, id: unknown): boolean {
  const answers = (block: Values): boolean =>
    [block, block.value as Values | undefined].some((one) => one?.tool_use_id === id || one?.toolCallId === id);
  for (let at = place; at < history.length; at++) {
    if (blocksOf(history[at]!).some(answers)) return false;
    if (history[at]!.type === "human") return providerOf(history[place]!) === "anthropic";
  }
  return false;
}

function isEmpty(reply: AIMessage): boolean {
  const { content, tool_calls: calls = [], additional_kwargs: more } = reply;
  if (calls.length > 0 || BESIDE_CONTENT.some((key) => more[key])) return false;
  const isBlank = (text: unknown): boolean => typeof text === "string" && !/\S/.test(text);
  const saysNothing = ({ type, text }: Values): boolean =>
    THOUGHTS.has(type) || type === "input_json_delta" || (type === "text" && isBlank(text));
  return typeof content === "string" ? isBlank(content) : blocksOf(reply).every(saysNothing);
}
