// Checks the messages that a client of LangGraph sends. Each is built anew from what a message may say, so nothing else gets in.
import { REMOVE_ALL_MESSAGES } from "../../agents/messages.js";
import type { Json } from "../../dsl/saved.js";
import type { Machine, Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { badRequest } from "../../hosts/http/errors.js";
import { checkedId, checkedList, checkedRecord, checkedText } from "./checks.js";
import { clientFile } from "./files.js";
import { ROLES } from "./langchain.js";
import { textOf, type CallPart, type ChatMessage, type Part } from "./message.js";
import { writeMessages } from "./saved.js";
import { firstText, parseJson, recordOf } from "./values.js";

/** What a provider has put in a reply that a client sends back. Only that provider could vouch for it. */
const OF_PROVIDERS = /^(thinking|redacted_thinking|reasoning|reasoning_content|tool_use|tool_call|input_json_delta)$/;

/** Each later run matches a reply's calls with their results, pair by pair. */
const MOST_CALLS = 256;

/** A client's write to a messages field: one message or a list, each flat, a string, `[role, content]` or LangChain's JSON. */
export function fromWire(json: unknown, field: string): ChatMessage[] {
  if (!Array.isArray(json)) return [readItem(json, field)];
  return checkedList(json, field).map((item, at) => readItem(item, `${field}[${at}]`));
}

/**
 * A client's input or update, with each messages field checked and put in the graph's own form. The other fields stay as they
 * are. `messages` has all that it holds, by field.
 */
export function fromWireValues(
  machine: Machine,
  json: unknown,
  field: string,
): { values: unknown; messages: Map<string, ChatMessage[]> } {
  const messages = new Map<string, ChatMessage[]>();
  if (!isUpdate(json)) return { values: json, messages };
  const entries = Object.entries(json).map(([name, value]) => {
    if (machine.fields[name] !== "messages" || !machine.input.includes(name)) return [name, value];
    messages.set(name, fromWire(value, field ? `${field}.${name}` : name));
    return [name, writeMessages(machine, messages.get(name)!)];
  });
  return { values: Object.fromEntries(entries), messages };
}

/** Whether a write does more than add a user's words: it speaks for another, or removes or replaces a message. */
export function rewrites(messages: readonly ChatMessage[], history: readonly ChatMessage[]): boolean {
  const known = new Set(history.map(({ id }) => id));
  return messages.some(({ id, role }) => role !== "user" || (id !== undefined && known.has(id)));
}

function readItem(json: unknown, field: string): ChatMessage {
  const item = flatOf(json, field);
  const key = item.role === undefined ? "type" : "role";
  const role = ROLES.get(item[key]);
  if (!role) throw badRequest(`${field}.${key}`, 'must be "human", "ai", "system", "tool" or "remove"');
  if (role === "remove")
    return { id: item.id === REMOVE_ALL_MESSAGES ? item.id : checkedId(item.id, `${field}.id`), role, parts: [] };
  const id = item.id == null || item.id === "" ? undefined : checkedId(item.id, `${field}.id`);
  const name = item.name == null ? undefined : checkedId(item.name, `${field}.name`);
  const { parts, blocks } = readContent(
    item.content ?? (role === "assistant" ? "" : undefined),
    role,
    `${field}.content`,
  );
  if (role === "tool") {
    const call = checkedId(item.tool_call_id, `${field}.tool_call_id`);
    const status = item.status === "error" ? "error" : "success";
    const files = parts.filter((part) => part.type === "file");
    return { id, role, blocks, parts: [{ type: "tool-result", id: call, name, status, text: textOf(parts), files }] };
  }
  const calls = role === "assistant" ? checkedList(item.tool_calls ?? [], `${field}.tool_calls`, MOST_CALLS) : [];
  const callParts = calls.map((call, at) => readCall(call, `${field}.tool_calls[${at}]`));
  return { id, role, name, blocks, parts: [...parts, ...callParts] };
}

function flatOf(json: unknown, field: string): Values {
  if (typeof json === "string") return { type: "human", content: json };
  if (Array.isArray(json) && json.length === 2) return { role: json[0] as unknown, content: json[1] as unknown };
  if (!isUpdate(json)) throw badRequest(field, 'must be a message, such as { type: "human", content: "Hello" }');
  if (json.lc === undefined) return json;
  // This is how `JSON.stringify` writes one of LangChain's messages. Its class is only read as a role.
  const made = /^(Human|AI|System|Tool|Remove)Message(Chunk)?$/.exec(firstText([json.id].flat().at(-1)) ?? "");
  if (!made || json.type !== "constructor")
    throw badRequest(field, "is LangChain's JSON of something other than a message");
  return { ...checkedRecord(json.kwargs, `${field}.kwargs`), role: undefined, type: made[1]!.toLowerCase() };
}

function readContent(content: unknown, role: string, field: string): Pick<ChatMessage, "parts" | "blocks"> {
  if (typeof content === "string")
    return { parts: content ? [{ type: "text", text: checkedText(content, field) }] : [] };
  if (!Array.isArray(content)) throw badRequest(field, "must be text or a list of blocks");
  const read = checkedList(content, field).flatMap((json, at) => {
    const block = typeof json === "string" ? { type: "text", text: json } : checkedRecord(json, `${field}[${at}]`);
    if (role === "assistant" && OF_PROVIDERS.test(firstText(block.type) ?? "")) return [];
    if (role === "system" && block.type !== "text") throw badRequest(`${field}[${at}].type`, 'must be "text"');
    return [readBlock(block, `${field}[${at}]`)];
  });
  return { parts: read.map(([part]) => part), blocks: read.map(([, block]) => block) };
}

function readBlock(block: Values, field: string): [Part, Values] {
  const { type, data } = block;
  if (type === "text") {
    const text = checkedText(block.text, `${field}.text`);
    return [
      { type, text },
      { type, text },
    ];
  }
  if (type === "image_url") {
    const file = clientFile(recordOf(block.image_url).url ?? block.image_url, undefined, `${field}.image_url`);
    return [file, { type, image_url: { url: file.url } }];
  }
  if (type !== "image" && type !== "audio" && type !== "video" && type !== "file")
    throw badRequest(`${field}.type`, 'must be "text", "image_url", "image", "audio", "video" or "file"');
  const metadata = recordOf(block.metadata);
  const nameKey = metadata.filename === undefined ? "name" : "filename";
  const typeKey = block.source_type === undefined ? "mimeType" : "mime_type";
  const [url, key] =
    typeof data === "string"
      ? [`data:${checkedText(block.mimeType ?? block.mime_type, `${field}.${typeKey}`)};base64,${data}`, "data"]
      : [block.url, "url"];
  const file = clientFile(url, metadata[nameKey], `${field}.${key}`);
  const kept = {
    type,
    ...(typeKey === "mime_type" && { source_type: "base64" }),
    [typeKey]: file.mediaType,
    data: file.url.slice(file.url.indexOf(",") + 1),
    ...(file.filename !== undefined && { metadata: { [nameKey]: file.filename } }),
  };
  return [file, kept];
}

/** In LangChain's form, or in OpenAI's. */
function readCall(json: unknown, field: string): CallPart {
  const call = checkedRecord(json, field);
  const { name = call.name, arguments: text } = recordOf(call.function);
  const args = checkedRecord(typeof text === "string" ? parseJson(text, text) : call.args, `${field}.args`) as Json;
  return { type: "tool-call", id: checkedId(call.id, `${field}.id`), name: checkedId(name, `${field}.name`), args };
}
