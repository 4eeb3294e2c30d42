// LangChain's messages, as the tool loop reads and copies them.
import { BaseMessage, coerceMessageLikeToMessage, RemoveMessage, ToolMessage } from "@langchain/core/messages";
import type { AIMessage, BaseMessageLike, ToolCall } from "@langchain/core/messages";
import { jsonText } from "../../agents/json-text.js";
import type { MessageFormat, RawToolCall, Summary } from "../../agents/library.js";
import { messageOf, Refusal, show } from "../../dsl/errors.js";
import { fitResult } from "./blocks.js";
import { withCalls } from "./call-copies.js";
import { changed, whole } from "./classes.js";
import { cutOffBy, finishOf, providerOf } from "./finish.js";
import { mendedReply, tidied } from "./mended-reply.js";

const ROLES: Partial<Record<string, ReturnType<typeof format.roleOf>>> = {
  system: "system",
  human: "user",
  ai: "assistant",
  tool: "tool",
};
const FILES = /^(input_)?(image|audio|video|file|document)/;

export const format: MessageFormat<BaseMessage> = {
  parse: (item) => whole(coerce(item)),
  idOf: ({ id }) => id,
  withId: (message, id) => changed(message, { id }),
  removal: (id) => new RemoveMessage({ id }),
  roleOf: ({ type }) => ROLES[type] ?? "other",
  contentOf,
  summaryOf: ({ response_metadata: metadata }) =>
    (metadata as { graphc_summary?: Summary } | undefined)?.graphc_summary,
  withSummary: (reply, summary) =>
    changed(reply, { response_metadata: { ...reply.response_metadata, graphc_summary: summary } }),
  callsOf,
  withCalls(reply: AIMessage, calls) {
    const { tool_calls: own = [] } = reply;
    const isSame = ({ id, name, args }: RawToolCall, n: number): boolean =>
      id === own[n]?.id && name === own[n]?.name && args === own[n].args;
    if (calls.every(isSame)) return tidied(reply);
    return tidied(withCalls(reply, calls.map(({ fault: _, ...call }) => call) as ToolCall[]));
  },
  answeredBy: (result: ToolMessage) => [result.tool_call_id],
  readResult: ({ text, status }: ToolMessage) => ({ text, isError: status === "error" }),
  editResult: (result: ToolMessage, _id, edit) =>
    changed(result, "name" in edit ? edit : { status: "error", content: edit.error }),
  failure: ({ id, name }, content) =>
    new ToolMessage({ id: crypto.randomUUID(), tool_call_id: id, name, status: "error", content }),
  success: ({ id, name }, content) =>
    new ToolMessage({ id: crypto.randomUUID(), tool_call_id: id, name, status: "success", content }),
  cutOffBy,
  isPaused: (reply) => finishOf(reply) === "paused",
  fitReply: mendedReply,
  fitResult: (result: ToolMessage, reply) => fitResult(result, providerOf(reply)),
};

function contentOf({ content, text }: BaseMessage): ReturnType<typeof format.contentOf> {
  const blocks =
    typeof content === "string"
      ? []
      : content.filter(({ type }) => !/^(text$|tool_use|tool_call|input_json_delta)/.test(type));
  const others = blocks.filter(({ type }) => !FILES.test(type));
  return { text, other: others.map((block) => jsonText(block)).join(""), files: blocks.length - others.length };
}

function callsOf({ tool_calls: valid, invalid_tool_calls: invalid }: AIMessage): readonly RawToolCall[] {
  if (!invalid?.length) return valid ?? [];
  const unreadable = invalid.map(({ id, name = "unknown", args }) => ({
    ...(id && { id }),
    name,
    args: {},
    type: "tool_call",
    fault: `the arguments are not valid JSON: ${args}`,
  }));
  return [...(valid ?? []), ...unreadable];
}

function coerce(item: unknown): BaseMessage {
  if (BaseMessage.isInstance(item) && (typeof item.content === "string" || Array.isArray(item.content))) return item;
  const help = "a message is a LangChain message, a string, [role, content] or { role, content }";
  if (typeof item !== "string" && (typeof item !== "object" || item === null))
    throw new Refusal(`${show(item)} is no message; ${help}`);
  const { role, type, content, contentBlocks } = (
    Array.isArray(item) ? { role: item[0] as unknown, content: item[1] as unknown } : item
  ) as Record<string, unknown>;
  let message: BaseMessage;
  try {
    message = coerceMessageLikeToMessage(item as BaseMessageLike);
  } catch (error) {
    // LangChain's own words quote the whole item, which may be private.
    const problem = error instanceof SyntaxError ? messageOf(error) : `its role is ${show(role ?? type)}`;
    throw new Refusal(`an item is no message: ${problem}; ${help}, and a tool's needs a tool_call_id`);
  }
  const isBare =
    message !== item &&
    typeof item !== "string" &&
    !("kwargs" in item) &&
    content === undefined &&
    contentBlocks === undefined;
  if (isBare && message.type !== "ai" && message.type !== "remove")
    throw new Refusal(`an item has no content; ${help}`);
  if (typeof message.content !== "string" && !Array.isArray(message.content))
    throw new Refusal(`a message's content is ${show(message.content)}, and must be text or a list of blocks`);
  return message;
}
