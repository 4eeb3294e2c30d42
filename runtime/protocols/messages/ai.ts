// The AI SDK's messages, by their shape, in its versions 6 and 7.
import { jsonText } from "../../agents/json-text.js";
import type { Values } from "../../engine/machine.js";
import { base64Of, savedFile } from "./files.js";
import { textOf, type ChatMessage, type Part, type ResultPart } from "./message.js";
import { ROLES } from "./langchain.js";
import { firstText, recordOf, recordsOf, toJson } from "./values.js";

export function readAi({ id, role, content, graphc }: Values): ChatMessage {
  const unreadable = recordOf(recordOf(graphc).unreadable);
  const given = typeof content === "string" ? [{ type: "text", text: content }] : recordsOf(content);
  const parts = given.flatMap((part) => readPart(part, unreadable));
  return { id: firstText(id), role: ROLES.get(role) ?? "system", parts };
}

function readPart(part: Values, unreadable: Values = {}): Part[] {
  const { type, text, toolCallId, toolName } = part;
  const id = String(toolCallId);
  switch (type) {
    case "text":
    case "reasoning":
      return firstText(text) ? [{ type, text: text as string }] : [];
    case "tool-call": {
      const fault = Object.hasOwn(unreadable, id) && { unreadable: String(unreadable[id]) };
      const call = { type, id, name: String(toolName), args: toJson(part.input ?? {}) };
      return [{ ...call, ...fault, ...(part.providerExecuted === true && { isProviders: true }) }];
    }
    case "tool-result":
      return [{ type, id, name: firstText(toolName), ...readOutput(recordOf(part.output)) }];
    default: {
      if (!/^(image|file|media)(-data|-url)?$/.test(String(type))) return [];
      const mediaType = firstText(part.mediaType, String(type).startsWith("image") && "image/*");
      return savedFile(part.image ?? part.data ?? part.url, mediaType, firstText(part.filename));
    }
  }
}

function readOutput({ type, value, reason }: Values): Omit<ResultPart, "type" | "id" | "name"> {
  if (type === "execution-denied") return { status: "denied", text: firstText(reason) ?? "" };
  const status = String(type).startsWith("error-") ? "error" : "success";
  if (type === "json" || type === "error-json") return { status, text: jsonText(value), value: toJson(value) };
  if (type !== "content") return { status, text: firstText(value) ?? "" };
  const parts = recordsOf(value).flatMap((part) => readPart(part));
  const files = parts.filter((part) => part.type === "file");
  return { status, text: textOf(parts), ...(files.length > 0 && { files }) };
}

export function writeAi({ id, role, parts }: ChatMessage): Values[] {
  if (role === "remove") return [{ type: "remove", id }];
  const isText =
    role === "system" || (role !== "tool" && parts.length <= 1 && parts.every(({ type }) => type === "text"));
  return [{ ...(id !== undefined && { id }), role, content: isText ? textOf(parts) : parts.map(writePart) }];
}

function writePart(part: Part): Values {
  switch (part.type) {
    case "file": {
      const { mediaType, filename } = part;
      return { type: "file", data: base64Of(part) ?? part.url, mediaType, ...(filename !== undefined && { filename }) };
    }
    case "tool-call":
      return { type: part.type, toolCallId: part.id, toolName: part.name, input: part.args };
    case "tool-result":
      return { type: part.type, toolCallId: part.id, toolName: part.name ?? "unknown", output: writeOutput(part) };
    default:
      return { type: part.type, text: part.text };
  }
}

function writeOutput({ status, text, value, files }: ResultPart): Values {
  if (status === "denied") return { type: "execution-denied", reason: text };
  if (status === "error") return { type: "error-text", value: text };
  if (!files?.length) return value === undefined ? { type: "text", value: text } : { type: "json", value };
  const items = files.map((file) => {
    const [kind, data] = [file.mediaType.startsWith("image/") ? "image" : "file", base64Of(file)];
    const place = data === undefined ? { type: `${kind}-url`, url: file.url } : { type: `${kind}-data`, data };
    return { ...place, mediaType: file.mediaType };
  });
  return { type: "content", value: [...(text ? [{ type: "text", text }] : []), ...items] };
}
