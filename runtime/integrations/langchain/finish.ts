// How a model's reply came to its end. Each provider has its own words for that, in a place of its own.
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { Values } from "../../engine/machine.js";

/** `paused` is a turn that the provider wants sent back to go on. With `unknown`, the message does not say. */
export type Finish = "complete" | "cut-off" | "paused" | "unknown";

const REASON_KEYS = [
  "finish_reason",
  "stop_reason",
  "done_reason",
  "finishReason",
  "stopReason",
  "normalized_finish_reason",
];
/** Joining chunks repeats a reason that was sent twice, so only the start counts. */
const CUT_OFF =
  /^(length|max_tokens|model_length|model_context_window_exceeded|context_exceeded|content_filter|refusal|safety|guardrail_intervened|error)/i;

function reasonsOf({ response_metadata, additional_kwargs }: BaseMessage): string[] {
  return [response_metadata, additional_kwargs]
    .flatMap((holder: Values | undefined) => REASON_KEYS.map((key) => holder?.[key]))
    .filter((reason): reason is string => typeof reason === "string" && reason !== "");
}

/** What has stopped a reply before the model was done, in the provider's words. */
export function cutOffBy(message: BaseMessage): string | undefined {
  // OpenAI's Responses API has a status in place of a reason.
  const { status, incomplete_details: details } = (message.response_metadata ?? {}) as Values;
  if (status === "incomplete") return (details as { reason?: string } | null | undefined)?.reason ?? status;
  return reasonsOf(message).find((reason) => CUT_OFF.test(reason));
}

/** Whether a reply is all that the model meant to say. */
export function finishOf(message: BaseMessage): Finish {
  if (cutOffBy(message) !== undefined) return "cut-off";
  const { status, finish_state: state } = (message.response_metadata ?? {}) as Values;
  const reasons = reasonsOf(message);
  if (state === "suspended" || reasons.includes("pause_turn")) return "paused";
  return reasons.length > 0 || status === "completed" ? "complete" : "unknown";
}

export function providerOf(message: BaseMessage): string | undefined {
  return (message.response_metadata as { model_provider?: string } | undefined)?.model_provider;
}

/**
 * Whether a reply was streamed, and lacks the end that its provider always sends. These two clients take a body that
 * just stops for a whole one. The usage comes last, so it stands for the end on a server that gives no reason.
 */
export function lacksItsEnd(message: BaseMessage): boolean {
  const provider = providerOf(message);
  const isChecked = "tool_call_chunks" in message && (provider === "openai" || provider === "anthropic");
  return isChecked && finishOf(message) === "unknown" && !(message as BaseMessage as AIMessage).usage_metadata;
}
