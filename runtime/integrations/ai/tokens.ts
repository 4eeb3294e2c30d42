// Turns the parts of a reply into `token` events.
import type { TokenEventBase } from "../../agents/token-event.js";
import type { Run } from "../../dsl/run.js";
import { Attempt } from "../../engine/attempt.js";
import type { Call } from "../../engine/execution.js";
import type { Task } from "../../engine/frame.js";
import type { ProviderPart } from "./provider.js";

/** The `input` of a call is the JSON text that the model wrote. */
export type TokenChunk =
  | { type: "text-delta" | "reasoning-delta"; text: string }
  | { type: "tool-input-start"; toolCallId: string; toolName: string }
  | { type: "tool-input-delta"; toolCallId: string; delta: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: string };

export interface TokenEvent<Node = string> extends TokenEventBase<Node> {
  chunk: TokenChunk;
}

const calls = new WeakMap<Call, { tasks: WeakMap<Task, number>; count: number }>();

/** Whether anyone reads the tokens of this run. A router gives none. */
export function isStreamed(run: Run): run is Attempt {
  return run instanceof Attempt && !!run.task && run.execution.call.observers.some((observer) => "emitted" in observer);
}

export function emitToken(attempt: Attempt, messageId: string, part: ProviderPart): void {
  const chunk = chunkOf(part);
  if (!chunk) return;
  const text = chunk.type === "text-delta" ? chunk.text : "";
  attempt.publish("token", { task: String(numberOf(attempt)), messageId, text, chunk });
}

function numberOf({ execution: { call }, task }: Attempt): number {
  if (!calls.has(call)) calls.set(call, { tasks: new WeakMap(), count: 0 });
  const known = calls.get(call)!;
  if (!known.tasks.has(task!)) known.tasks.set(task!, ++known.count);
  return known.tasks.get(task!)!;
}

function chunkOf(part: ProviderPart): TokenChunk | undefined {
  switch (part.type) {
    case "text":
    case "reasoning":
      return part.text ? { type: `${part.type}-delta`, text: part.text } : undefined;
    case "text-delta":
    case "reasoning-delta":
      return part.delta ? { type: part.type, text: part.delta } : undefined;
    case "tool-input-start":
      return { type: part.type, toolCallId: part.id, toolName: part.toolName };
    case "tool-input-delta":
      return { type: part.type, toolCallId: part.id, delta: part.delta };
    case "tool-call":
      return { type: part.type, toolCallId: part.toolCallId, toolName: part.toolName, input: part.input };
    default:
      return undefined;
  }
}
