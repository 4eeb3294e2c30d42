// The `messages()` field, and what is done with a history of LangChain's messages.
import type { BaseMessage, BaseMessageLike } from "@langchain/core/messages";
import { closeHistory } from "../../agents/closing.js";
import { mergeMessages } from "../../agents/messages.js";
import { needsTools } from "../../agents/open-calls.js";
import type { Field } from "../../dsl/fields.js";
import type { Copies } from "../../engine/machine.js";
import { format } from "./format.js";

export type Message = BaseMessage;
export type MessagesWrite = BaseMessageLike | readonly BaseMessageLike[];
export type MessagesField = Field<"messages", BaseMessage[], MessagesWrite>;

/** A chat history. A write adds messages, replaces those with the same id, and honours `RemoveMessage`. */
export function messages(): MessagesField {
  return { kind: "messages", initial: [] };
}

/** The reducer of `messages()`. */
export function addMessages(history: BaseMessage[], write: unknown, copies?: Copies): BaseMessage[] {
  return mergeMessages(format, history, write, copies);
}

/**
 * Whether the last message asks for a tool. A call that cannot run counts, since it needs an answer too. So does a turn
 * that the provider has paused among its own tools: a tool node has nothing to do for it, and the model then goes on.
 */
export function hasToolCalls(messages: readonly BaseMessage[]): boolean {
  return needsTools(format, messages);
}

/** A copy of a history to send to a model, in which each tool call has a result, and no reply is empty. */
export function closeToolCalls(messages: readonly BaseMessage[]): BaseMessage[] {
  return closeHistory(format, [...messages]);
}
