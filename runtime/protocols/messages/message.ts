// A chat message of no library and no protocol. Each of those is translated to it and from it.
import type { Json } from "../../dsl/saved.js";
import type { Values } from "../../engine/machine.js";

export interface TextPart {
  type: "text" | "reasoning";
  text: string;
}

/** An image too. Its content is in a `data:` URL, unless a node has given an address. */
export interface FilePart {
  type: "file";
  mediaType: string;
  url: string;
  filename?: string | undefined;
}

export interface CallPart {
  type: "tool-call";
  id: string;
  name: string;
  args: Json;
  /** What the model wrote, where that was no JSON object. */
  unreadable?: string | undefined;
  /** The provider runs it, and its result is in the same message. */
  isProviders?: boolean | undefined;
}

export interface ResultPart {
  type: "tool-result";
  /** The call's. */
  id: string;
  name: string | undefined;
  status: "success" | "error" | "denied";
  /** As a model is told it. */
  text: string;
  /** The same as data, where the tool has returned more than text. */
  value?: Json | undefined;
  files?: FilePart[] | undefined;
}

export type Part = TextPart | FilePart | CallPart | ResultPart;

export interface ChatMessage {
  /** Every saved message has one. A client's may not. */
  id: string | undefined;
  /** `remove` takes away the message with this id, and is found only in a write. */
  role: "system" | "user" | "assistant" | "tool" | "remove";
  name?: string | undefined;
  parts: Part[];
  /** A client's own blocks, checked. LangChain keeps these, since that client draws only the forms that it sends. */
  blocks?: Values[] | undefined;
}

export function partsOf<T extends Part["type"]>({ parts }: ChatMessage, type: T): (Part & { type: T })[] {
  return parts.filter((part): part is Part & { type: T } => part.type === type);
}

export function textOf(parts: readonly Part[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}
