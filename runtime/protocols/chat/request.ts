// What `useChat` posts. Of its history, only the new message or the new approvals are read.
import type { ApprovalAnswer } from "../../agents/approval.js";
import type { Values } from "../../engine/machine.js";
import { badRequest } from "../../hosts/http/errors.js";
import { IF_BUSY, type IfBusy } from "../../hosts/runner/runs.js";
import { checkedId, checkedList, checkedRecord, checkedText, clientFile } from "../messages/index.js";
import type { ChatMessage, Part } from "../messages/index.js";

const KEYS = ["id", "messages", "trigger", "messageId", "input", "answers", "continue", "ifBusy"];

export interface Approval {
  id: string;
  toolCallId: unknown;
  answer: ApprovalAnswer;
}

/** The reply that a client has, and will add the stream to. It says what the client can be sent, and no more. */
export interface HeldReply {
  id: string;
  parts: Values[];
}

export interface Sending {
  kind: "send" | "edit" | "regenerate";
  message: ChatMessage;
  input: Values;
}

export interface Answering {
  kind: "answer" | "continue";
  approvals: Approval[];
  answers: Values;
  held: HeldReply | undefined;
}

export type ChatRequest = { id: string; ifBusy: IfBusy } & (Sending | Answering);

export function readRequest(body: Values): ChatRequest {
  const other = Object.keys(body).find((key) => !KEYS.includes(key));
  if (other !== undefined)
    throw badRequest(other.slice(0, 100), "is no key of a chat's request; a graph's fields go under input");
  const { trigger = "submit-message", messageId, ifBusy = "queue" } = body;
  const id = checkedId(body.id, "id");
  if (trigger !== "submit-message" && trigger !== "regenerate-message")
    throw badRequest("trigger", 'must be "submit-message" or "regenerate-message"');
  if (!IF_BUSY.includes(ifBusy)) throw badRequest("ifBusy", 'must be "queue", "refuse" or "interrupt"');
  if (typeof (body.continue ?? false) !== "boolean") throw badRequest("continue", "must be true or false");
  const shared = { id, ifBusy: ifBusy as IfBusy };

  const given = body.messages ?? [];
  const messages = (Array.isArray(given) ? given : checkedList(given, "messages")) as (Values | null)[];
  const named = messageId == null ? -1 : messages.findLastIndex((one) => one?.id === messageId);
  if (trigger === "submit-message" && messageId != null && named < 0)
    throw badRequest("messageId", "must be the id of one of the messages");
  const at = trigger === "submit-message" && named >= 0 ? named : messages.length - 1;
  const field = `messages[${at}]`;
  const last = at < 0 ? undefined : checkedRecord(messages[at], field);
  const isAnswer = body.answers != null || body.continue === true;
  if (trigger === "submit-message" && (isAnswer || last?.role === "assistant"))
    return { ...shared, ...readAnswering(body, last?.role === "assistant" ? readHeld(last, field) : undefined, field) };

  if (!last) throw badRequest("messages", "must end with the user's message");
  const kind = trigger === "regenerate-message" ? "regenerate" : named >= 0 ? "edit" : "send";
  return { ...shared, kind, message: readMessage(last, field), input: checkedRecord(body.input ?? {}, "input") };
}

function readMessage({ id, role, parts: given }: Values, field: string): ChatMessage {
  if (role !== "user") throw badRequest(`${field}.role`, 'must be "user"');
  const parts = checkedList(given, `${field}.parts`).flatMap((json, at): Part[] => {
    const place = `${field}.parts[${at}]`;
    const { type, text, url, filename } = checkedRecord(json, place);
    if (type === "file") return [clientFile(url, filename, `${place}.url`)];
    if (type === "text") return text === "" ? [] : [{ type, text: checkedText(text, `${place}.text`) }];
    // The SDK too shows a model no data part.
    if (typeof type === "string" && type.startsWith("data-")) return [];
    throw badRequest(`${place}.type`, 'must be "text" or "file"');
  });
  // Providers refuse a history that has an empty message, on every later turn too.
  if (parts.every((part) => part.type === "text" && part.text.trim() === ""))
    throw badRequest(`${field}.parts`, "must have some text or a file");
  return { id: id === undefined ? crypto.randomUUID() : checkedId(id, `${field}.id`), role, parts };
}

function readHeld({ id, parts }: Values, field: string): HeldReply {
  if (typeof id !== "string") throw badRequest(`${field}.id`, "must be text");
  return {
    id,
    parts: checkedList(parts, `${field}.parts`).map((part, at) => checkedRecord(part, `${field}.parts[${at}]`)),
  };
}

function readAnswering(body: Values, held: HeldReply | undefined, field: string): Answering {
  const answers = checkedRecord(body.answers ?? {}, "answers");
  if (body.continue === true) {
    if (body.answers != null) throw badRequest("continue", "cannot be given with answers");
    return { kind: "continue", approvals: [], answers, held };
  }
  const approvals = (held?.parts ?? []).flatMap((part, at) =>
    part.state === "approval-responded" ? readApproval(part, `${field}.parts[${at}].approval`) : [],
  );
  if (approvals.length + Object.keys(answers).length > 0) return { kind: "answer", approvals, answers, held };
  if (body.answers != null) throw badRequest("answers", "must have an answer under the id of its question");
  throw badRequest(
    "messages",
    "must end with the user's message, or with a reply in which an approval has been answered",
  );
}

function readApproval({ approval, toolCallId }: Values, field: string): Approval {
  const { id, approved, reason } = checkedRecord(approval, field);
  if (typeof approved !== "boolean") throw badRequest(`${field}.approved`, "must be true or false");
  const why = approved ? "" : checkedText(reason ?? "", `${field}.reason`);
  return { id: checkedId(id, `${field}.id`), toolCallId, answer: why ? { reason: why } : approved };
}
