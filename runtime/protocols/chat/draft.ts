// The tokens of one call of a model, as chunks. They are a draft until a node writes them as a message, and it may never.
import { DeltaReader, textOf, type ChatMessage, type Delta } from "../messages/index.js";
import type { Chunk } from "./ui.js";

/** On a text part that will not be in the saved chat. Version 6 of the SDK has no way to take one back. */
const UNSAVED = { graphc: { unsaved: true } };

export class Draft {
  readonly id: string;
  readonly task: string;
  /** The names of its calls, by their ids. */
  readonly calls = new Map<string, string>();
  private readonly deltas = new DeltaReader();
  private readonly said = { text: "", reasoning: "" };
  /** Its text parts stay open, so that they can still be marked. */
  private readonly texts: string[] = [];
  private current: { type: "text" | "reasoning"; id: string } | undefined;
  private count = 0;

  constructor(id: string, task: string) {
    this.id = id;
    this.task = task;
  }

  get isEmpty(): boolean {
    return this.count + this.calls.size === 0;
  }

  add(chunk: unknown): Chunk[] {
    return this.deltas.read(chunk).flatMap((delta) => this.chunksOf(delta));
  }

  /** Whether the message has all that has been streamed, and perhaps more. */
  leadsTo(message: ChatMessage): boolean {
    return textOf(message.parts).startsWith(this.said.text) || this.says(message);
  }

  /** Whether a node has made this message of it, under another id. */
  says({ parts }: ChatMessage): boolean {
    const text = this.said.text.trim();
    if (this.calls.size === 0) return text !== "" && textOf(parts).trim() === text;
    return parts.some((part) => part.type === "tool-call" && this.calls.has(part.id));
  }

  /** The words of its message that have not been streamed, and the ends of its parts. */
  finish({ parts }: ChatMessage): Chunk[] {
    const rest = (["reasoning", "text"] as const).flatMap((type) => {
      const whole = parts.map((part) => (part.type === type ? part.text : "")).join("");
      const text = whole.startsWith(this.said[type]) ? whole.slice(this.said[type].length) : "";
      return text ? this.chunksOf({ type, text }) : [];
    });
    return [...rest, ...this.leavePart(), ...this.texts.map((id) => ({ type: "text-end", id }))];
  }

  drop(): Chunk[] {
    return [...this.leavePart(), ...this.texts.map((id) => ({ type: "text-end", id, providerMetadata: UNSAVED }))];
  }

  private chunksOf(delta: Delta): Chunk[] {
    if (delta.type === "call-args")
      return [{ type: "tool-input-delta", toolCallId: delta.id, inputTextDelta: delta.text }];
    if (delta.type === "call-start") {
      this.calls.set(delta.id, delta.name);
      return [...this.leavePart(), { type: "tool-input-start", toolCallId: delta.id, toolName: delta.name }];
    }
    const { type, text } = delta;
    const chunks = this.current?.type === type ? [] : this.leavePart();
    if (!this.current) {
      this.current = { type, id: `${this.id}-${this.count++}` };
      if (type === "text") this.texts.push(this.current.id);
      chunks.push({ type: `${type}-start`, id: this.current.id });
    }
    this.said[type] += text;
    return [...chunks, { type: `${type}-delta`, id: this.current.id, delta: text }];
  }

  private leavePart(): Chunk[] {
    const { current } = this;
    this.current = undefined;
    return current?.type === "reasoning" ? [{ type: "reasoning-end", id: current.id }] : [];
  }
}
