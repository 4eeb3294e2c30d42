// The AI SDK's messages, with what graphc keeps beside them. The SDK sends no provider a key that it does not know.
import type { ModelMessage, ToolCallPart } from "ai";
import type { Summary } from "../../agents/library.js";
import type { SavedClass } from "../../dsl/saved.js";

/** Why a model has stopped, in the SDK's words and in the provider's. */
export interface FinishReason {
  unified: string;
  raw?: string | undefined;
}

export interface ReplyNotes {
  finishReason?: FinishReason;
  summary?: Summary;
  /** By the id of a call: arguments that were no JSON object. The call itself has `{}`, which providers take back. */
  unreadable?: Record<string, string>;
}

/** A message that may have no id yet. */
export type GivenMessage = ModelMessage & { id?: string | undefined; graphc?: ReplyNotes };
export type Message = ModelMessage & { id: string; graphc?: ReplyNotes };

export interface MessageRemoval {
  type: "remove";
  id: string;
}

export type MessagePart = Exclude<ModelMessage["content"], string>[number];

/** A write that removes the message with this id, or with `REMOVE_ALL_MESSAGES` all that came before it. */
export function removeMessage(id: string): MessageRemoval {
  return { type: "remove", id };
}

/** What a file or an image may be, beside bytes and text. */
export const messageClasses: readonly SavedClass[] = [
  { name: "URL", type: URL, save: ({ href }: URL) => href, load: (href: string) => new URL(href) },
];

export function partsOf({ content }: ModelMessage): MessagePart[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function withParts(message: GivenMessage, content: MessagePart[]): GivenMessage {
  return { ...message, content } as GivenMessage;
}

export function withNotes(reply: GivenMessage, notes: ReplyNotes): GivenMessage {
  return { ...reply, graphc: { ...reply.graphc, ...notes } };
}

/** A call that the provider runs itself is not for a tool node to answer. */
export function isClientCall(part: MessagePart): part is ToolCallPart {
  return part.type === "tool-call" && !part.providerExecuted;
}
