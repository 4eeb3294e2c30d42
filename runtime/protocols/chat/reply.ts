// Writes one assistant's message of `useChat`: drafts as they stream, and saved messages as they come.
import { partsOf, type ChatMessage, type Part } from "../messages/index.js";
import { ShownCalls } from "./calls.js";
import { Draft } from "./draft.js";
import type { HeldReply } from "./request.js";
import { callToApprove, joinedParts, pauseParts, type Chunk, type Pause } from "./ui.js";

const NOT_MADE = "This call was not made";

export class Reply {
  readonly id: string;
  private readonly chunks: Chunk[] = [];
  private readonly calls: ShownCalls;
  private readonly drafts = new Map<string, Draft>();
  /** The client knows `reset-step`. */
  private readonly canReset: boolean;
  /** The step as it would be with no draft in it. Drafts that overlap share a step, since a call's fragments cannot leave theirs. */
  private step: { saved: Chunk[]; hasDropped: boolean; isEmpty: boolean } | undefined;
  private hasStarted = false;

  constructor(id: string, canReset: boolean, held?: HeldReply) {
    this.id = id;
    this.canReset = canReset;
    this.calls = new ShownCalls(held);
  }

  /** What is to be sent since it was last asked. A reply with nothing in it is never started. */
  take(): Chunk[] {
    if (this.chunks.length === 0) return [];
    if (!this.hasStarted) this.chunks.unshift({ type: "start", messageId: this.id });
    this.hasStarted = true;
    return this.chunks.splice(0);
  }

  token(id: string, task: string, chunk: unknown): void {
    const draft = this.drafts.get(id) ?? new Draft(id, task);
    const joins = this.hasDrafts;
    const chunks = draft.add(chunk);
    if (!joins && !draft.isEmpty) this.beginStep();
    this.drafts.set(id, draft);
    this.stream(chunks);
  }

  /** Adds new messages, of the assistant or of tools, that one task has written. */
  add(messages: readonly ChatMessage[]): void {
    const finished = new Set<string>();
    for (const message of messages) {
      const draft = message.role === "assistant" ? this.draftOf(message) : undefined;
      if (draft) finished.add(draft.task);
      if (draft && !draft.isEmpty && draft.leadsTo(message)) this.finish(draft, message);
      else {
        if (draft) this.drop(draft);
        this.tidy();
        if (message.role === "assistant" && message.parts.length > 0 && !this.hasDrafts) this.beginStep();
        for (const [at, part] of joinedParts(message).entries())
          this.write(this.chunksOf(part, `${message.id}-saved-${at}`));
      }
    }
    // The task's other drafts are of attempts that failed, or of calls that it made for itself.
    for (const draft of this.drafts.values()) if (finished.has(draft.task)) this.drop(draft);
    this.tidy();
  }

  /** For a message that the client has already. Its calls may have changed, or have come to their results. */
  correct(message: ChatMessage): void {
    for (const call of partsOf(message, "tool-call")) this.write(this.calls.correct(call));
    for (const result of partsOf(message, "tool-result")) this.write(this.calls.end(result));
  }

  write(chunks: readonly Chunk[]): void {
    this.stream(chunks);
    if (this.canReset) for (const chunk of chunks) if (!chunk.transient) this.step?.saved.push(chunk);
  }

  dropDrafts(): void {
    for (const draft of this.drafts.values()) this.drop(draft);
    this.tidy();
  }

  /** `isElsewhere` says that a call is in an earlier reply, which this stream cannot change. */
  pause(pause: Pause, isElsewhere: (call: string) => boolean): void {
    for (const question of pause.questions) {
      const call = callToApprove(question);
      if (!call || (!this.calls.isOpen(call.id) && isElsewhere(call.id))) continue;
      this.write(this.calls.isOpen(call.id) ? this.calls.correct(call) : [this.calls.add(call)]);
      this.write([this.calls.ask(call.id, question.id)]);
    }
    this.write(pauseParts(pause));
  }

  release(): void {
    this.write(this.calls.release());
  }

  private stream(chunks: readonly Chunk[]): void {
    for (const chunk of chunks) this.chunks.push(chunk);
    if (this.step && chunks.length > 0) this.step.isEmpty = false;
  }

  private get hasDrafts(): boolean {
    for (const draft of this.drafts.values()) if (!draft.isEmpty) return true;
    return false;
  }

  /** No `finish-step` is sent. It shows as nothing, and version 6 forgets its open parts at one. */
  private beginStep(): void {
    if (this.step?.isEmpty) return;
    this.chunks.push({ type: "start-step" });
    this.calls.nextStep();
    this.step = { saved: [], hasDropped: false, isEmpty: true };
  }

  private draftOf(message: ChatMessage): Draft | undefined {
    return this.drafts.get(message.id!) ?? [...this.drafts.values()].findLast((draft) => draft.says(message));
  }

  private finish(draft: Draft, message: ChatMessage): void {
    this.drafts.delete(draft.id);
    this.stream(draft.finish(message));
    for (const [at, part] of joinedParts(message).entries()) {
      const chunks = this.chunksOf(part, `${message.id}-saved-${at}`);
      if (part.type !== "text" && part.type !== "reasoning") this.write(chunks);
      else if (this.canReset) this.step!.saved.push(...chunks);
    }
    this.failCalls(draft);
  }

  private drop(draft: Draft): void {
    this.drafts.delete(draft.id);
    if (draft.isEmpty) return;
    this.stream(draft.drop());
    this.failCalls(draft);
    this.step!.hasDropped = true;
  }

  /** Another attempt may have made a call under the same id, and has then taken over its part. */
  private failCalls(draft: Draft): void {
    for (const [toolCallId, toolName] of draft.calls) {
      if (this.calls.isInStep(toolCallId)) continue;
      this.stream([{ type: "tool-input-error", toolCallId, toolName, input: {}, errorText: NOT_MADE }]);
      this.step!.hasDropped = true;
    }
  }

  /** Takes back what was dropped, where the client can, by writing the step again. */
  private tidy(): void {
    const { step } = this;
    if (!this.canReset || !step?.hasDropped || this.hasDrafts) return;
    this.stream([{ type: "reset-step" }, ...step.saved]);
    Object.assign(step, { hasDropped: false, isEmpty: step.saved.length === 0 });
  }

  private chunksOf(part: Part, id: string): Chunk[] {
    switch (part.type) {
      case "tool-call":
        return [this.calls.add(part)];
      case "tool-result":
        return this.calls.end(part);
      case "file":
        return [{ type: "file", mediaType: part.mediaType, url: part.url }];
      default:
        return [
          { type: `${part.type}-start`, id },
          { type: `${part.type}-delta`, id, delta: part.text },
          { type: `${part.type}-end`, id },
        ];
    }
  }
}
