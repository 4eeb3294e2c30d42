// The AI SDK's UI messages, and the chunks that stream one. Its clients fail on a chunk that they do not know.
import { DENIAL, isApproval, type ApprovalQuestion } from "../../agents/approval.js";
import type { Json } from "../../dsl/saved.js";
import type { Interrupt } from "../../engine/frame.js";
import type { Values } from "../../engine/machine.js";
import { toJson, type CallPart, type ChatMessage, type Part, type ResultPart } from "../messages/index.js";

export type UiPart = { type: string } & Values;
export type Chunk = { type: string } & Values;

export interface UiMessage {
  id: string;
  role: "user" | "assistant";
  parts: UiPart[];
}

/** What a paused thread waits for. With no question, that is to be let past a breakpoint. */
export interface Pause {
  questions: readonly Interrupt[];
  next: readonly string[];
  canAnswer: boolean;
}

/** All that follows a user's message is one reply. Its id is known before it has a word, and is the same on every load. */
export function replyId(userMessage: string | undefined): string {
  return `${userMessage ?? "first"}-reply`;
}

/** A stream cannot tell two texts in a row from one. */
export function joinedParts({ parts }: ChatMessage): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if ((part.type === "text" || part.type === "reasoning") && last?.type === part.type)
      joined[joined.length - 1] = { type: part.type, text: last.text + part.text };
    else joined.push(part);
  }
  return joined;
}

export function outputOf({ value, text, files }: ResultPart): Json {
  if (files?.length) return toJson({ text, files });
  return value === undefined ? text : value;
}

/** The person's own words, out of what the model was told. */
export function reasonOf({ text }: ResultPart): string | undefined {
  return (text.startsWith(DENIAL) ? text.slice(DENIAL.length + ": ".length) : text) || undefined;
}

/** The call that a question asks leave for, if it is such a question. */
export function callToApprove(question: Interrupt): CallPart | undefined {
  if (!isApproval(question)) return undefined;
  const { tool, args, toolCallId } = question.value as ApprovalQuestion;
  return toolCallId === question.toolCallId
    ? { type: "tool-call", id: toolCallId, name: tool, args: toJson(args) }
    : undefined;
}

/** The data parts of a pause, for all but approvals of tools. They are chunks too. */
export function pauseParts({ questions, next, canAnswer }: Pause): UiPart[] {
  if (questions.length === 0) return [{ type: "data-breakpoint", id: "breakpoint", data: { next, isOpen: true } }];
  return questions
    .filter((question) => !callToApprove(question))
    .map(({ id, node, value, toolCallId }) => ({
      type: "data-question",
      id,
      data: { node, value: toJson(value), ...(toolCallId !== undefined && { toolCallId }), isOpen: true, canAnswer },
    }));
}

/** What a node has given to `run.emit`. A data part of the SDK's own form goes as it is. */
export function emittedChunk(name: string | undefined, emitted: unknown): Chunk {
  const json = toJson(emitted);
  const { type, id, data, transient } = Object(json) as Values;
  if (name !== undefined || typeof type !== "string" || !type.startsWith("data-") || data === undefined)
    return { type: `data-${name ?? "custom"}`, data: json };
  return { type, ...(typeof id === "string" && { id }), data, ...(transient === true && { transient }) };
}
