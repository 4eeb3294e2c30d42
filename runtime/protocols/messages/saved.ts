// The messages of a graph's fields, whichever library they are of.
import { isOverwrite } from "../../dsl/commands.js";
import type { Machine, Values } from "../../engine/machine.js";
import { readAi, writeAi } from "./ai.js";
import { readLangChain, writeLangChain } from "./langchain.js";
import type { ChatMessage } from "./message.js";
import { recordOf } from "./values.js";

/** The items of a history, or of a write to one. */
export function itemsOf(value: unknown): Values[] {
  const items: unknown[] = [(isOverwrite(value) ? value.value : value) ?? []].flat();
  return items.map((item) => (typeof item === "string" ? { role: "user", content: item } : recordOf(item)));
}

/** Only LangChain's have a `type`. So has a removal, which is the same in both. */
export function isLangChain(item: Values): boolean {
  return typeof item.type === "string";
}

export function readMessage(item: Values): ChatMessage {
  return isLangChain(item) ? readLangChain(item) : readAi(item);
}

/** Reads a history, or a write to one. */
export function readMessages(value: unknown): ChatMessage[] {
  return itemsOf(value).map(readMessage);
}

/** JSON for a write to one of this graph's messages fields. */
export function writeMessages(machine: Machine, messages: readonly ChatMessage[]): Values[] {
  return messages.flatMap(machine.adapter?.option === "ai" ? writeAi : writeLangChain);
}
