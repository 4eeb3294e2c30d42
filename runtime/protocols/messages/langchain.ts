// LangChain's messages, by their shape.
import { DENIAL } from "../../agents/approval.js";
import type { Values } from "../../engine/machine.js";
import { base64Of, savedFile } from "./files.js";
import { partsOf, textOf, type CallPart, type ChatMessage, type FilePart, type Part } from "./message.js";
import { firstText, parseJson, recordOf, recordsOf, toJson } from "./values.js";

export const ROLES: ReadonlyMap<unknown, ChatMessage["role"]> = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["human", "user"],
  ["user", "user"],
  ["ai", "assistant"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["remove", "remove"],
]);

const TYPES = { system: "system", user: "human", assistant: "ai", tool: "tool", remove: "remove" } as const;

export function readLangChain(message: Values): ChatMessage {
  const [id, name] = [firstText(message.id), firstText(message.name)];
  // A role of the author's own making is not one that a chat shows.
  const role = ROLES.get(message.type) ?? ROLES.get(message.role) ?? "system";
  const content = contentOf(message);
  if (role === "tool") return { id, role, parts: [resultOf(message, content)] };
  return { id, role, ...(name && { name }), parts: [...content, ...callsOf(message)] };
}

/** The text, reasoning and files of a message or of a chunk. */
export function contentOf({ content, additional_kwargs: extra }: Values): Part[] {
  const blocks = Array.isArray(content) ? (content as unknown[]) : [content];
  const parts = blocks.flatMap((block) =>
    typeof block === "string" ? words("text", block) : readBlock(recordOf(block)),
  );
  // OpenAI's client puts the same summary in both places.
  if (parts.some(({ type }) => type === "reasoning")) return parts;
  const { reasoning_content: plain, reasoning } = recordOf(extra);
  return [...words("reasoning", plain, reasoning, summaryOf(recordOf(reasoning))), ...parts];
}

function words(type: "text" | "reasoning", ...places: unknown[]): Part[] {
  const text = firstText(...places);
  return text === undefined ? [] : [{ type, text }];
}

function summaryOf({ summary }: Values): string {
  return recordsOf(summary)
    .map(({ text }) => firstText(text) ?? "")
    .join("");
}

function readBlock(block: Values): Part[] {
  const { type, text, reasoningText } = block;
  switch (type) {
    case "text":
    case "text_delta":
    case "input_text":
    case "output_text":
      return words(block.thought === true ? "reasoning" : "text", text);
    case "thinking":
    case "reasoning":
      return words("reasoning", block.thinking, block.reasoning, text, summaryOf(block));
    case "reasoning_content":
      return words("reasoning", reasoningText, recordOf(reasoningText).text);
    case "image_url":
      return savedFile(block.image_url, "image/*");
    case "image":
    case "audio":
    case "video":
    case "file":
    case "document": {
      const { source, file, metadata } = {
        source: recordOf(block.source),
        file: recordOf(block.file),
        metadata: recordOf(block.metadata),
      };
      const usual = type === "file" || type === "document" ? undefined : `${type}/*`;
      return savedFile(
        block.data ??
          block.url ??
          (source.type === "text" ? { text: source.data } : (source.data ?? source.url)) ??
          file.file_data,
        firstText(block.mimeType, block.mime_type, source.media_type, usual),
        firstText(metadata.filename, metadata.name, file.filename),
      );
    }
    default:
      return [];
  }
}

function callsOf({ id: message, tool_calls: valid, invalid_tool_calls: invalid }: Values): CallPart[] {
  const readable = recordsOf(valid);
  return [...readable, ...recordsOf(invalid)].map(({ id, name, args }, at) => ({
    type: "tool-call",
    id: firstText(id) ?? `${String(message)}-${at}`,
    name: firstText(name) ?? "unknown",
    ...(at < readable.length ? { args: toJson(args ?? {}) } : { args: {}, unreadable: firstText(args) ?? "" }),
  }));
}

function resultOf({ tool_call_id: id, name, status }: Values, content: Part[]): Part {
  const text = textOf(content);
  const files = content.filter((part) => part.type === "file");
  const value = status !== "error" && /^[[{]/.test(text) ? parseJson(text, undefined) : undefined;
  return {
    type: "tool-result",
    id: String(id),
    name: firstText(name),
    status: status !== "error" ? "success" : text.startsWith(DENIAL) ? "denied" : "error",
    text,
    ...(value !== undefined && { value }),
    ...(files.length > 0 && { files }),
  };
}

/** As flat JSON, which LangChain's reducer takes and LangGraph's clients read. Each tool result is a message there. */
export function writeLangChain(message: ChatMessage): Values[] {
  const { id, role, name, parts, blocks } = message;
  const results = partsOf(message, "tool-result").map((result, at) => ({
    type: "tool",
    ...(id !== undefined && { id: role === "tool" && at === 0 ? id : `${id}-${at}` }),
    content: blocks ?? blocksOf([{ type: "text", text: result.text }, ...(result.files ?? [])]),
    tool_call_id: result.id,
    ...(result.name !== undefined && { name: result.name }),
    status: result.status === "success" ? "success" : "error",
  }));
  if (role === "tool") return results;
  const own = { type: TYPES[role], ...(id !== undefined && { id }), ...(name !== undefined && { name }) };
  return [{ ...own, content: blocks ?? blocksOf(parts), ...(role === "assistant" && writeCalls(message)) }, ...results];
}

function writeCalls(message: ChatMessage): Values {
  const calls = partsOf(message, "tool-call");
  return {
    tool_calls: calls.flatMap(({ id, name, args, unreadable }) =>
      unreadable === undefined ? { id, name, args, type: "tool_call" } : [],
    ),
    invalid_tool_calls: calls.flatMap(({ id, name, unreadable: args }) =>
      args === undefined ? [] : { id, name, args, error: "Malformed args.", type: "invalid_tool_call" },
    ),
  };
}

function blocksOf(parts: readonly Part[]): string | Values[] {
  if (!parts.some(({ type }) => type === "file" || type === "reasoning")) return textOf(parts);
  return parts.flatMap<Values>((part) => {
    if (part.type === "file") return fileBlock(part);
    return (part.type === "text" || part.type === "reasoning") && part.text
      ? { type: part.type, [part.type]: part.text }
      : [];
  });
}

/** The forms that the most providers' clients take. */
function fileBlock(file: FilePart): Values {
  const { mediaType, url, filename } = file;
  if (mediaType.startsWith("image/")) return { type: "image_url", image_url: { url } };
  const data = base64Of(file);
  return {
    type: mediaType.startsWith("audio/") ? "audio" : "file",
    ...(data === undefined ? { source_type: "url", url } : { source_type: "base64", data }),
    mime_type: mediaType,
    ...(filename !== undefined && { metadata: { filename } }),
  };
}
