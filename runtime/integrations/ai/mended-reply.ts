// Anthropic gives replies that it refuses to be sent back: empty ones, and those that stop amid a tool of its own.
import { partsOf, withParts, type GivenMessage, type MessagePart } from "./message.js";

const NO_REPLY = "(no reply)";

/** The reply at `place`, as a provider takes it back. */
export function mendedReply(history: readonly GivenMessage[], place: number): GivenMessage {
  const reply = history[place]!;
  // A model goes on from a reply that stands last.
  if (place === history.length - 1) return reply;
  const parts = partsOf(reply);
  const kept = parts.filter(
    (part) => part.type !== "tool-call" || !part.providerExecuted || !isDropped(history, place, part.toolCallId),
  );
  if (!kept.every(saysNothing)) return kept.length === parts.length ? reply : withParts(reply, kept);
  return withParts(reply, [...kept.filter(({ type }) => type !== "text"), { type: "text", text: NO_REPLY }]);
}

function saysNothing(part: MessagePart): boolean {
  return part.type === "reasoning" || (part.type === "text" && !/\S/.test(part.text));
}

/** Whether a person has spoken before a tool that the provider runs itself came to its result, or asked for an approval. */
function isDropped(history: readonly GivenMessage[], place: number, id: string): boolean {
  const answers = (part: MessagePart): boolean =>
    part.type !== "tool-call" && "toolCallId" in part && part.toolCallId === id;
  for (let at = place; at < history.length; at++) {
    if (partsOf(history[at]!).some(answers)) return false;
    if (history[at]!.role === "user") return true;
  }
  return false;
}
