// A history as the messages that `useChat` starts from.
import type { CallPart, ChatMessage, ResultPart } from "../messages/index.js";
import { callToApprove, joinedParts, outputOf, pauseParts, reasonOf, replyId } from "./ui.js";
import type { Pause, UiMessage, UiPart } from "./ui.js";

/** Each user's message is followed by its reply, unless that is empty and not `awaited`. System messages are left out. */
export function uiMessages(
  history: readonly ChatMessage[],
  pause: Pause | undefined,
  awaited: ReadonlySet<string>,
): UiMessage[] {
  let reply: UiMessage = { id: replyId(undefined), role: "assistant", parts: [] };
  const messages = [reply];
  /** Some providers use an id again, and a result is for the latest call that has it. */
  const calls = new Map<string, UiPart>();
  const addCall = (call: CallPart): UiPart => {
    const part = callPart(call);
    calls.set(call.id, part);
    reply.parts.push(part);
    return part;
  };

  for (const message of history) {
    if (message.role === "user") {
      reply = { id: replyId(message.id), role: "assistant", parts: [] };
      const parts = message.parts.filter(({ type }) => type === "text" || type === "file");
      messages.push({ id: message.id!, role: "user", parts: parts.map((part) => ({ ...part })) }, reply);
    }
    if (message.role !== "assistant" && message.role !== "tool") continue;
    if (message.role === "assistant" && message.parts.length > 0) reply.parts.push({ type: "step-start" });
    for (const part of joinedParts(message)) {
      if (part.type === "tool-call") addCall(part);
      else if (part.type === "tool-result") Object.assign(calls.get(part.id) ?? {}, resultFields(part));
      else if (part.type === "file") reply.parts.push({ type: "file", mediaType: part.mediaType, url: part.url });
      else reply.parts.push({ ...part, state: "done" });
    }
  }

  for (const question of pause?.questions ?? []) {
    const call = callToApprove(question);
    if (!call) continue;
    // An agent whose messages are its own has its call in no history.
    const part = calls.get(call.id)?.state === "input-available" ? calls.get(call.id)! : addCall(call);
    Object.assign(part, callPart(call), { state: "approval-requested", approval: { id: question.id } });
  }
  if (pause) reply.parts.push(...pauseParts(pause));
  return messages.filter(({ id, role, parts }) => role === "user" || parts.length > 0 || awaited.has(id));
}

function callPart({ id, name, args, isProviders }: CallPart): UiPart {
  const own = { type: `tool-${name}`, toolCallId: id, state: "input-available", input: args };
  return isProviders ? { ...own, providerExecuted: true } : own;
}

function resultFields(result: ResultPart): Partial<UiPart> {
  if (result.status === "success") return { state: "output-available", output: outputOf(result) };
  if (result.status === "error") return { state: "output-error", errorText: result.text };
  // The SDK wants an id here, and the question's is gone with the question.
  return { state: "output-denied", approval: { id: result.id, approved: false, reason: reasonOf(result) } };
}
