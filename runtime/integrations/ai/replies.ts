// The SDK gives its messages no id and no finish reason. So a reply is known again by what it says, when a node writes it.
import type { MessageFormat } from "../../agents/library.js";
import { isUpdate } from "../../engine/task.js";
import { format } from "./format.js";
import { isClientCall, partsOf, withNotes, withParts, type FinishReason, type GivenMessage } from "./message.js";
import type { ProviderCall, ProviderPart } from "./provider.js";

/** What one request has given so far. */
export class Reply {
  readonly id = crypto.randomUUID();
  /** The calls that are for the client to run, by id. */
  readonly calls = new Map<string, ProviderCall>();
  text = "";
  finishReason: FinishReason | undefined;

  /** Gives the part to pass on. A call needs an id of its own, or the SDK takes it for the first that has that id. */
  add(part: ProviderPart): ProviderPart {
    if (part.type === "text") this.text += part.text;
    if (part.type === "text-delta") this.text += part.delta;
    if (part.type !== "tool-call" || part.providerExecuted) return part;
    const isTaken = !part.toolCallId || this.calls.has(part.toolCallId);
    const call = isTaken ? { ...part, toolCallId: `call_${this.id.slice(0, 8)}_${this.calls.size}` } : part;
    this.calls.set(call.toolCallId, call);
    return call;
  }

  /** A middleware around the model may have changed the text, and leaves the ids of calls alone. */
  matches(message: GivenMessage): boolean {
    const [call] = format.callsOf(message);
    return call ? this.calls.has(call.id!) : format.contentOf(message).text === this.text;
  }

  /** The message that the SDK has made of this reply, as it is stored. */
  stored(message: GivenMessage): GivenMessage {
    const { id, finishReason } = this;
    const noted = finishReason ? withNotes({ ...message, id }, { finishReason }) : { ...message, id };
    const faulty = new Map([...this.calls].filter(([, { input }]) => !isReadable(input)));
    const parts = partsOf(message);
    // The SDK puts `{}` in the place of such arguments, and a tool must not run with that.
    const lost = parts.filter(isClientCall).filter(({ toolCallId, input }) => faulty.has(toolCallId) && isBare(input));
    if (lost.length === 0) return noted;
    const unreadable = Object.fromEntries(lost.map(({ toolCallId }) => [toolCallId, faulty.get(toolCallId)!.input]));
    const mended = parts.map((part) => (isClientCall(part) && lost.includes(part) ? { ...part, input: {} } : part));
    return withNotes(withParts(noted, mended), { unreadable });
  }
}

function isReadable(input: string): boolean {
  try {
    return input.trim() === "" || isUpdate(JSON.parse(input));
  } catch {
    return false;
  }
}

/** A provider's own tool may take text, and a repair may have put real arguments there. */
function isBare(input: unknown): boolean {
  return typeof input === "object" && (!isUpdate(input) || Object.keys(input).length === 0);
}

/** The format, with each of these replies given to the first new message that matches it. */
export function withReplies(replies: readonly Reply[]): MessageFormat<GivenMessage> {
  if (replies.length === 0) return format;
  const left = new Set(replies);
  return {
    ...format,
    parse(item) {
      const message = format.parse(item);
      if (message.role !== "assistant" || message.id) {
        for (const reply of left) if (reply.id === message.id) left.delete(reply);
        return message;
      }
      for (const reply of left) if (reply.matches(message) && left.delete(reply)) return reply.stored(message);
      return message;
    },
  };
}
