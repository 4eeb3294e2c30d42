// What a person reads of a chat message. No model library is imported, since a project may do without it.
import { jsonText } from "../../../runtime/agents/json-text.js";

export interface ChatMessage {
  role: string;
  name?: string | undefined;
  text: string;
  calls: { name: string; args: unknown }[];
}

interface LangChainMessage {
  type: string;
  name?: string;
  text: string;
  tool_calls?: ChatMessage["calls"];
}

/** A part of a message of the AI SDK, or of a tool's output. */
interface AiPart {
  type: string;
  text?: string;
  toolName?: string;
  input?: unknown;
  output?: { type: string; value?: unknown; reason?: string };
}

const AI_ROLES: readonly unknown[] = ["system", "user", "assistant", "tool"];
const AI_KEYS = ["id", "role", "content", "providerOptions", "graphc"];

export function chatMessageOf(value: unknown): ChatMessage | undefined {
  if (!(Symbol.for("langchain.message") in Object(value))) return aiMessageOf(Object(value) as Record<string, unknown>);
  const { type, name, text, tool_calls: calls = [] } = value as LangChainMessage;
  return { role: type, name, text, calls };
}

/** These are plain data, so one with any other key is shown as that. */
function aiMessageOf(value: Record<string, unknown>): ChatMessage | undefined {
  const { id, role, content } = value;
  if (typeof id !== "string" || !AI_ROLES.includes(role) || Object.keys(value).some((key) => !AI_KEYS.includes(key)))
    return undefined;
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  if (!isParts(parts)) return undefined;
  return {
    role: role as string,
    name: role === "tool" ? parts.flatMap(({ toolName }) => toolName ?? []).join(", ") || undefined : undefined,
    text: textOf(parts),
    calls: parts.flatMap(({ type, toolName = "", input }) =>
      type === "tool-call" ? { name: toolName, args: input } : [],
    ),
  };
}

function isParts(value: unknown): value is AiPart[] {
  return Array.isArray(value) && value.every((part: Partial<AiPart> | null) => typeof part?.type === "string");
}

function textOf(parts: readonly AiPart[]): string {
  const texts = parts.map(({ type, text = "", output }) => {
    if (type === "text") return text;
    if (type !== "tool-result") return /image|file/.test(type) ? `[${type}]` : "";
    const value = output?.reason ?? output?.value;
    return typeof value === "string"
      ? value
      : output?.type === "content" && isParts(value)
        ? textOf(value)
        : jsonText(value);
  });
  return texts.filter((text) => text !== "").join("\n");
}
