// How a model's reply came to its end.
import type { ModelMessage } from "ai";
import type { GivenMessage } from "./message.js";

/** `paused` is a turn that the provider wants sent back to go on. With `unknown`, the message does not say. */
export type Finish = "complete" | "cut-off" | "paused" | "unknown";

const CUT_OFF = ["length", "content-filter", "error", "interrupted"];

/** What has stopped a reply before the model was done, in the provider's words. */
export function cutOffBy({ graphc }: GivenMessage): string | undefined {
  const { unified = "", raw } = graphc?.finishReason ?? {};
  return CUT_OFF.includes(unified) ? raw || unified : undefined;
}

/** Whether a stored reply is all that the model meant to say. */
export function finishOf(message: ModelMessage): Finish {
  if (cutOffBy(message) !== undefined) return "cut-off";
  const { unified, raw } = (message as GivenMessage).graphc?.finishReason ?? {};
  if (raw === "pause_turn") return "paused";
  return unified === "stop" || unified === "tool-calls" ? "complete" : "unknown";
}
