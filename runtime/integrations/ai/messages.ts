// The `messages()` field, and what is done with a history of the AI SDK's messages.
import type { ModelMessage } from "ai";
import { closeHistory } from "../../agents/closing.js";
import { mergeMessages } from "../../agents/messages.js";
import { endOfResults, lastReplyIn, needsTools, openTurnAt } from "../../agents/open-calls.js";
import type { Field } from "../../dsl/fields.js";
import type { Copies } from "../../engine/machine.js";
import { format } from "./format.js";
import type { GivenMessage, Message, MessageRemoval } from "./message.js";

type Item = GivenMessage | MessageRemoval | string;
export type MessagesWrite = Item | readonly Item[];
export type MessagesField = Field<"messages", Message[], MessagesWrite>;

/** A chat history. A write adds messages, replaces those with the same id, and honours `removeMessage`. */
export function messages(): MessagesField {
  return { kind: "messages", initial: [] };
}

/** The reducer of `messages()`. */
export function addMessages(history: Message[], write: unknown, copies?: Copies): Message[] {
  return mergeMessages(format, history, write, copies) as Message[];
}

/**
 * Whether the model's reply, at the end of a history, has a call that still needs its result: the SDK answers some calls
 * itself. A turn that the provider has paused counts too. A tool node has nothing to do for it, and the model then goes on.
 */
export function hasToolCalls(messages: readonly ModelMessage[]): boolean {
  if (messages.at(-1)?.role !== "tool") return needsTools(format, messages);
  const place = lastReplyIn(format, messages);
  return endOfResults(format, messages, place) === messages.length && !!openTurnAt(format, messages, place);
}

/** A copy of a history to send to a model, in which each tool call has a result, and no reply is empty. */
export function closeToolCalls(messages: readonly Message[]): Message[];
export function closeToolCalls(messages: readonly ModelMessage[]): ModelMessage[];
export function closeToolCalls(messages: readonly ModelMessage[]): ModelMessage[] {
  return closeHistory(format, [...messages]);
}
