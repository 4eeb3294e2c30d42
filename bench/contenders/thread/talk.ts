// The conversation that each library keeps in SQLite.
import { createHash } from "node:crypto";
import { AIMessage, HumanMessage, type BaseMessage } from "@langchain/core/messages";

const texts: string[] = [];

/** 1,024 characters that no compression would help with. */
export function textAt(place: number): string {
  return (texts[place] ??= createHash("shake256", { outputLength: 768 }).update(String(place)).digest("base64"));
}

export function say(place: number): BaseMessage {
  return place % 2 === 0 ? new HumanMessage(textAt(place)) : new AIMessage(textAt(place));
}

/** One thread. */
export interface Talk {
  /** One call, which is given some messages, and then adds one a step until there are `length`. */
  until(length: number, given: BaseMessage[]): Promise<BaseMessage[]>;
  load(): Promise<BaseMessage[]>;
  /** Newest first. */
  history(): AsyncIterable<{ values: { messages?: BaseMessage[] } }>;
  close(): unknown;
}
