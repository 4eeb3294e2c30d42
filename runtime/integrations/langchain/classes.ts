// LangChain's messages as plain data, and back.
import { Document } from "@langchain/core/documents";
import * as core from "@langchain/core/messages";
import { BaseMessage, type AIMessage, type AIMessageChunk } from "@langchain/core/messages";
import type { Values } from "../../engine/machine.js";
import type { SavedClass } from "../../dsl/saved.js";

type MessageClass = new (fields: never) => BaseMessage;

/** The keys are stored, so they must stay as they are. */
const CLASSES: Record<string, MessageClass> = {
  AIMessage: core.AIMessage,
  AIMessageChunk: core.AIMessageChunk,
  ChatMessage: core.ChatMessage,
  ChatMessageChunk: core.ChatMessageChunk,
  FunctionMessage: core.FunctionMessage,
  FunctionMessageChunk: core.FunctionMessageChunk,
  HumanMessage: core.HumanMessage,
  HumanMessageChunk: core.HumanMessageChunk,
  RemoveMessage: core.RemoveMessage,
  SystemMessage: core.SystemMessage,
  SystemMessageChunk: core.SystemMessageChunk,
  ToolMessage: core.ToolMessage,
  ToolMessageChunk: core.ToolMessageChunk,
};

/** A constructor leaves these empty, so they need no saving when they are. */
const EMPTY_AT_FIRST = new Set(["additional_kwargs", "response_metadata", "tool_calls", "invalid_tool_calls"]);

function dataOf(message: BaseMessage): Values {
  const data: Values = {};
  for (const key of Object.keys(message)) {
    const value = (message as unknown as Values)[key];
    if (value === undefined || key === "type" || key === "__proto__" || key.startsWith("lc_")) continue;
    if (!(EMPTY_AT_FIRST.has(key) && value !== null && Object.keys(value).length === 0)) data[key] = value;
  }
  return data;
}

/** The constructors rework what they are given, so the data is put in afterwards. `lc_kwargs` is what `toJSON` lists. */
function build(Type: MessageClass, data: Values): BaseMessage {
  const message = new Type({ content: "" } as never);
  const { lc_kwargs: listed } = message;
  for (const key of Object.keys(data)) listed[key] = (message as unknown as Values)[key] = data[key];
  return message;
}

/** Which of LangChain's own classes a message is of, in any copy of the package. A subclass of the user's is of none. */
function classNameOf(message: BaseMessage): string | undefined {
  if (message.type === "remove") return "RemoveMessage";
  const type = message.constructor as typeof BaseMessage;
  return Object.hasOwn(type, "lc_name") ? type.lc_name() : undefined;
}

/** Retrievers give these, and tools put them in the `artifact` of their results. */
const documents: SavedClass<Document> = {
  name: "langchain:Document",
  type: Document,
  save: ({ pageContent, metadata, id }) => ({ pageContent, metadata, id }),
  load: (data: Document) => new Document(data),
  matches: (value) => value.constructor?.name === "Document" && Object.keys(value).join() === "pageContent,metadata,id",
};

/** For the `classes` of a store that holds messages. The threads of a graph that uses LangChain have them already. */
export const messageClasses: readonly SavedClass[] = [
  ...Object.entries(CLASSES).map(([name, type]): SavedClass => ({
    name: `langchain:${name}`,
    type,
    save: dataOf,
    load: (data: Values) => build(type, data),
    matches: (value) => BaseMessage.isInstance(value) && classNameOf(value) === name,
  })),
  documents,
];

/** A model that has streamed returns a chunk, and a history holds whole messages. */
export function whole(message: BaseMessage): BaseMessage {
  const name = classNameOf(message);
  const Type = name?.endsWith("Chunk") ? CLASSES[name.slice(0, -"Chunk".length)] : undefined;
  if (!Type) return message;
  const { tool_call_chunks: fragments, ...data } = dataOf(message);
  return build(Type, fragments ? { ...data, ...finishedCalls(message as AIMessageChunk) } : data);
}

/** A chunk completes whatever JSON has come so far, which would run a call that was cut short with half its arguments. */
function finishedCalls(chunk: AIMessageChunk): Pick<AIMessage, "tool_calls" | "invalid_tool_calls"> {
  const { tool_calls: calls = [], invalid_tool_calls: invalid = [], tool_call_chunks: fragments = [] } = chunk;
  const cut = calls.flatMap(({ id, name, args }) => {
    const own = fragments.filter((fragment) => fragment.id === id);
    const text = own.map((fragment) => fragment.args ?? "").join("");
    // OpenAI's custom tools take plain text, as `input`.
    if (!id || text.trim() === "" || args.input === text || isJson(text)) return [];
    return { type: "invalid_tool_call" as const, id, name, args: text, error: "Malformed args." };
  });
  return {
    tool_calls: calls.filter(({ id }) => !cut.some((call) => call.id === id)),
    // The arguments of a tool that the provider runs itself come as fragments of no call.
    invalid_tool_calls: [...invalid.filter(({ id, name }) => id || name), ...cut],
  };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A copy with some changes. The message itself is the caller's. */
export function changed<T extends BaseMessage>(message: T, changes: Partial<T>): T {
  const copy = Object.create(Object.getPrototypeOf(message) as object) as T;
  return Object.assign(copy, message, changes, { lc_kwargs: { ...message.lc_kwargs, ...changes } });
}
