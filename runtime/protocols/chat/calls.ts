// The tool parts that a client has in one reply. It fails on a result for a call that it lacks, and it looks for a call whose
// input comes again only in the last step, so this knows what may be sent.
import type { CallPart, ResultPart } from "../messages/index.js";
import type { HeldReply } from "./request.js";
import { outputOf, type Chunk } from "./ui.js";

interface Shown {
  /** The step that it is in. */
  step: number;
  /** Its input, as JSON text. */
  input: string | undefined;
  /** `responded` is an approval that the client has answered. It posts again for as long as one stays so. */
  state: "open" | "responded" | "ended";
  name: string;
}

export class ShownCalls {
  private readonly calls = new Map<string, Shown>();
  private step = 0;

  constructor(held?: HeldReply) {
    for (const { type, toolCallId, state, input } of held?.parts ?? []) {
      if (type === "step-start") this.step++;
      if (typeof toolCallId !== "string" || typeof type !== "string" || !type.startsWith("tool-")) continue;
      const isEnded = typeof state === "string" && state.startsWith("output-");
      this.calls.set(toolCallId, {
        step: this.step,
        input: JSON.stringify(input),
        state: isEnded ? "ended" : state === "approval-responded" ? "responded" : "open",
        name: type.slice("tool-".length),
      });
    }
  }

  nextStep(): void {
    this.step++;
  }

  isOpen(id: string): boolean {
    return (this.calls.get(id)?.state ?? "ended") !== "ended";
  }

  isInStep(id: string): boolean {
    return this.calls.get(id)?.step === this.step;
  }

  add({ id, name, args, isProviders }: CallPart): Chunk {
    this.calls.set(id, { step: this.step, input: JSON.stringify(args), state: "open", name });
    return {
      type: "tool-input-available",
      toolCallId: id,
      toolName: name,
      input: args,
      ...(isProviders && { providerExecuted: true }),
    };
  }

  /** For a call that the client may have with other arguments, as when a person has changed them. */
  correct(call: CallPart): Chunk[] {
    const isOther = this.calls.get(call.id)?.input !== JSON.stringify(call.args);
    return this.isOpen(call.id) && this.isInStep(call.id) && isOther ? [this.add(call)] : [];
  }

  ask(id: string, approvalId: string): Chunk {
    this.calls.get(id)!.state = "open";
    return { type: "tool-approval-request", approvalId, toolCallId: id };
  }

  end(result: ResultPart): Chunk[] {
    const { id: toolCallId, status, text } = result;
    if (!this.isOpen(toolCallId)) return [];
    this.calls.get(toolCallId)!.state = "ended";
    if (status === "denied") return [{ type: "tool-output-denied", toolCallId }];
    if (status === "error") return [{ type: "tool-output-error", toolCallId, errorText: text }];
    return [{ type: "tool-output-available", toolCallId, output: outputOf(result) }];
  }

  /** Shows as under way the approved calls that have come to no result, so that the client does not post them again. */
  release(): Chunk[] {
    return [...this.calls].flatMap(([id, { state, name, input = "{}" }]) =>
      state === "responded" && this.isInStep(id)
        ? this.add({ type: "tool-call", id, name, args: JSON.parse(input) as never })
        : [],
    );
  }
}
