// The AI SDK's messages, as the tool loop reads and copies them.
import type { ToolCallPart, ToolResultPart } from "ai";
import { jsonText } from "../../agents/json-text.js";
import type { MessageFormat, RawToolCall, ToolCall } from "../../agents/library.js";
import { cutOffBy, finishOf } from "./finish.js";
import { mendedReply } from "./mended-reply.js";
import {
  isClientCall,
  partsOf,
  removeMessage,
  withNotes,
  withParts,
  type GivenMessage,
  type MessagePart,
} from "./message.js";
import { parseMessage } from "./parse.js";

export type ToolOutput = ToolResultPart["output"];

export const format: MessageFormat<GivenMessage> = {
  parse: parseMessage,
  idOf: ({ id }) => id,
  withId: (message, id) => ({ ...message, id }),
  removal: (id) => removeMessage(id) as unknown as GivenMessage,
  roleOf: ({ role }) => role ?? "other",
  contentOf,
  summaryOf: ({ graphc }) => graphc?.summary,
  withSummary: (reply, summary) => withNotes(reply, { summary }),
  callsOf,
  withCalls(reply, calls) {
    let next = 0;
    return mapParts(reply, (part) => (isClientCall(part) ? withCall(part, calls[next++]!) : part));
  },
  answeredBy: (result) => partsOf(result).flatMap((part) => (part.type === "tool-result" ? part.toolCallId : [])),
  readResult(result, id) {
    const { output } = partsOf(result).find((part) => answers(part, id))!;
    return { text: textOf(output), isError: /^error-|-denied$/.test(output.type) };
  },
  editResult(result, id, edit) {
    const change: Partial<ToolResultPart> =
      "name" in edit ? { toolName: edit.name } : { output: { type: "error-text", value: edit.error } };
    return mapParts(result, (part) => (answers(part, id) ? { ...part, ...change } : part));
  },
  failure: (call, value) => resultMessage(call, { type: "error-text", value }),
  success: (call, value) => resultMessage(call, { type: "text", value }),
  denial: (call, reason) => resultMessage(call, { type: "execution-denied", reason }),
  cutOffBy,
  isPaused: (reply) => finishOf(reply) === "paused",
  fitReply: mendedReply,
  // As the SDK does: some providers find on a result what they have put on its call.
  fitResult: (result, reply) =>
    mapParts(result, (part) => {
      if (part.type !== "tool-result" || part.providerOptions) return part;
      const calls = partsOf(reply).filter(isClientCall);
      const { providerOptions } = calls.find(({ toolCallId }) => toolCallId === part.toolCallId) ?? {};
      return providerOptions ? { ...part, providerOptions } : part;
    }),
};

export function resultMessage({ id, name }: ToolCall, output: ToolOutput): GivenMessage {
  const part = { type: "tool-result", toolCallId: id, toolName: name, output } as const;
  return { id: crypto.randomUUID(), role: "tool", content: [part] };
}

function answers(part: MessagePart, id: string): part is ToolResultPart {
  return part.type === "tool-result" && part.toolCallId === id;
}

/** The message itself, if no part changes. */
function mapParts(message: GivenMessage, change: (part: MessagePart) => MessagePart): GivenMessage {
  const parts = partsOf(message);
  const changed = parts.map(change);
  return changed.every((part, at) => part === parts[at]) ? message : withParts(message, changed);
}

function callsOf(reply: GivenMessage): RawToolCall[] {
  const { unreadable = {} } = reply.graphc ?? {};
  const held = new Set(
    partsOf(reply).flatMap((part) =>
      part.type === "tool-approval-request" && !(part as { isAutomatic?: boolean }).isAutomatic ? part.toolCallId : [],
    ),
  );
  return partsOf(reply)
    .filter(isClientCall)
    .map(({ toolCallId: id, toolName: name, input: args }) => ({
      id,
      name,
      args,
      ...(held.has(id) && { isHeld: true }),
      ...(Object.hasOwn(unreadable, id) && { fault: `the arguments are not valid JSON: ${unreadable[id]}` }),
    }));
}

function withCall(part: ToolCallPart, { id = part.toolCallId, name, args }: RawToolCall): ToolCallPart {
  const isSame = id === part.toolCallId && name === part.toolName && args === part.input;
  return isSame ? part : { ...part, toolCallId: id, toolName: name, input: args };
}

function textOf(output: ToolOutput): string {
  if (output.type === "execution-denied") return output.reason ?? "";
  if (output.type === "content") return output.value.map((item) => (item.type === "text" ? item.text : "")).join("");
  return output.type === "text" || output.type === "error-text" ? output.value : jsonText(output.value);
}

function contentOf(message: GivenMessage): ReturnType<typeof format.contentOf> {
  const content = { text: "", other: "", files: 0 };
  for (const part of partsOf(message)) {
    if (part.type === "text") content.text += part.text;
    else if (part.type === "reasoning") content.other += part.text;
    else if (/image|file/.test(part.type)) content.files++;
    else if (part.type === "tool-result") {
      const { output } = part;
      content[message.role === "tool" ? "text" : "other"] += textOf(output);
      if (output.type === "content") content.files += output.value.filter(({ type }) => type !== "text").length;
    } else if (!isClientCall(part)) content.other += jsonText(part);
  }
  return content;
}
