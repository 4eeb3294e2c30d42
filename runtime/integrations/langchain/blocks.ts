// Content blocks in a tool's result: which lists are blocks at all, and which of them a provider's client can send.
import type { ToolMessage } from "@langchain/core/messages";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { changed } from "./classes.js";
import { jsonText } from "../../agents/json-text.js";

interface BlockShape {
  /** Whether a block has what its type needs. */
  holds(block: Values): boolean;
  /** The keys that it may have beside the common ones. A client drops any other. */
  keys: string[];
}

const isText = (value: unknown): value is string => typeof value === "string";
const isLink = (value: unknown): boolean => isText(value) && /^[a-z][\w+.-]*:/i.test(value);

function holdsMedia(block: Values): boolean {
  if (isText(block.source_type)) return ["url", "base64", "text", "id"].includes(block.source_type);
  if (isText(block.data) || block.data instanceof Uint8Array) return true;
  return isLink(block.url) || isText(block.fileId) || (isUpdate(block.source) && isText(block.source.type));
}

const COMMON_KEYS = ["type", "id", "index", "annotations", "cache_control", "citations", "extras", "metadata", "_meta"];
const MEDIA_KEYS = ["data", "url", "fileId", "source", "source_type", "mimeType", "mime_type", "detail"];
const MEDIA: BlockShape = { holds: holdsMedia, keys: MEDIA_KEYS };
const TEXT: BlockShape = { holds: ({ text }) => isText(text), keys: ["text", "source_type", "mime_type"] };
const UPLOAD_KEYS = ["image_url", "file_id", "file_data", "file_url"];
const UPLOAD: BlockShape = {
  holds: (block) => UPLOAD_KEYS.some((key) => isText(block[key])),
  keys: [...UPLOAD_KEYS, "filename", "detail"],
};

/** LangChain's standard blocks, and those of OpenAI, Anthropic, Google and MCP. */
const SHAPES = new Map<unknown, BlockShape>(
  Object.entries<BlockShape>({
    text: TEXT,
    image: MEDIA,
    audio: MEDIA,
    video: MEDIA,
    file: {
      holds: (block) => holdsMedia(block) || isUpdate(block.file),
      keys: [...MEDIA_KEYS, "file", "text", "filename"],
    },
    "text-plain": {
      holds: (block) => holdsMedia(block) || isText(block.text),
      keys: [...MEDIA_KEYS, "text", "title", "context"],
    },
    non_standard: { holds: ({ value }) => isUpdate(value), keys: ["value"] },
    image_url: { holds: ({ image_url: to }) => isLink(isUpdate(to) ? to.url : to), keys: ["image_url"] },
    input_text: TEXT,
    input_image: UPLOAD,
    input_file: UPLOAD,
    input_audio: { holds: (block) => isUpdate(block.input_audio), keys: ["input_audio"] },
    computer_screenshot: UPLOAD,
    document: { holds: ({ source }) => holdsMedia({ source }), keys: ["source", "title", "context"] },
    search_result: {
      holds: ({ source, title, content }) => isText(source) && isText(title) && isBlocks(content),
      keys: ["source", "title", "content"],
    },
    tool_reference: { holds: (block) => isText(block.tool_name), keys: ["tool_name"] },
    resource: { holds: ({ resource }) => isUpdate(resource) && isText(resource.uri), keys: ["resource"] },
    resource_link: {
      holds: ({ uri }) => isText(uri),
      keys: ["uri", "name", "title", "description", "mimeType", "size"],
    },
    media: { holds: (block) => isText(block.mimeType), keys: ["mimeType", "data", "fileUri"] },
  }),
);

function isBlock(item: unknown): boolean {
  const shape = isUpdate(item) && SHAPES.get(item.type);
  if (!shape) return false;
  const belongs = (key: string): boolean =>
    item[key] === undefined || COMMON_KEYS.includes(key) || shape.keys.includes(key);
  return shape.holds(item) && isText(item.id ?? "") && Object.keys(item).every(belongs);
}

/** LangChain takes an empty list, or any list of objects that have a `type`, for content blocks. */
export function isBlocks(value: unknown): value is Values[] {
  return Array.isArray(value) && value.length > 0 && value.every(isBlock);
}

const ANTHROPIC = /^(text|image|image_url|file|document|search_result|tool_\w+)$/;
const OPENAI = /^(text|image_url|input_\w+|computer_screenshot)$/;

/** The blocks that each client sends in a result. It drops the rest, passes them on to be refused, or throws. */
const SENDS = new Map<string | undefined, (block: Values) => boolean>([
  ["anthropic", ({ type, file }) => ANTHROPIC.test(String(type)) && !file],
  ["openai", (block) => OPENAI.test(String(block.type)) || "file" in block || "source_type" in block],
  ["ollama", () => false],
]);

/** A result in which each block that this provider cannot be sent has become text. The blocks as they were stay on it. */
export function fitResult(result: ToolMessage, provider: string | undefined): ToolMessage {
  const takes = SENDS.get(provider);
  if (!takes || typeof result.content === "string") return result;
  const sends = (block: Values): boolean =>
    isUpdate(block) && takes(block) && (block.type !== "text" || (isText(block.text) && block.text !== ""));
  const blocks: Values[] = result.content;
  if (blocks.length > 0 && blocks.every(sends)) return result;
  const asBlock = (block: Values): Values => (sends(block) ? block : { type: "text", text: asText(block) });
  const content = blocks.some(sends)
    ? blocks.map(asBlock).filter(({ text }) => text !== "")
    : blocks.map(asText).join("\n");
  const kept = { blocks, ...result.additional_kwargs };
  return changed(result, { content: content as ToolMessage["content"], additional_kwargs: kept });
}

function asText(block: Values): string {
  if (!isUpdate(block)) return jsonText(block);
  if (isText(block.text) && isBlock(block)) return block.text;
  const isPlainText = isUpdate(block.source) && block.source.type === "text";
  const isBytes = (key: string, value: unknown): boolean =>
    (/^(data|file_data|blob)$/.test(key) && !isPlainText && !isUpdate(value)) ||
    (isText(value) && value.startsWith("data:"));
  const shown = (key: string, value: unknown): unknown =>
    isBytes(key, value)
      ? "[left out: this model cannot be sent it]"
      : typeof value === "bigint"
        ? String(value)
        : value;
  return JSON.stringify(block, shown);
}
