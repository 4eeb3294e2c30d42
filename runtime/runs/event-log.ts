// Turns what a run does into the events that are saved.
import { messageOf } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { StreamEvent } from "../engine/execution.js";
import type { Values } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";
import { diff } from "../saving/patch.js";
import { positionOf, type Pairs } from "../threads/document.js";
import type { RowListener } from "../threads/lease.js";
import type { CheckpointFacts, LoggedEvent } from "./events.js";
import { saveEvent, type SavedEvent } from "./saved-events.js";

/** `isUrgent` is false for an event that a row is about to make true, and that should be saved with it. */
export type EventSink = (event: LoggedEvent, isUrgent: boolean) => void;

interface Destination {
  add: EventSink;
  readonly isFull: boolean;
}

export class EventLog {
  private readonly codec: Codec;
  private readonly fields: readonly string[];
  private readonly sink: Destination;
  private readonly warn: (problem: string) => void;
  private own: Json | undefined;
  /** The last state of each subgraph in this step, by its path. Those that run side by side take turns. */
  private readonly inner = new Map<string, Json>();
  private last: string | undefined;
  /** The types of event that have been left out. Each is told once, since a node may stream without end. */
  private readonly leftOut = new Set<string>();

  /** `fields` are those of the graph's own state that events show. */
  constructor(codec: Codec, fields: readonly string[], sink: Destination, warn: (problem: string) => void) {
    this.codec = codec;
    this.fields = fields;
    this.sink = sink;
    this.warn = warn;
  }

  /** It must hear of every row, since the state of the row before last may be reused for the next. */
  readonly onRow: RowListener = ({ seq, kind, document: { frame, status }, parent }) => {
    this.changed(frame.state);
    if (kind === "progress" && this.last !== undefined) return;
    this.checkpoint({
      checkpoint: String(seq),
      parent: parent?.toString(),
      ...positionOf(frame),
      status,
    });
  };

  changed(state: Pairs<Json>): void {
    const shown = state.filter(([field]) => this.fields.includes(field));
    const patch = diff(this.own, shown);
    this.own = shown;
    if (!patch) return;
    this.inner.clear();
    this.sink.add({ type: "changed", patch }, false);
  }

  checkpoint(facts: CheckpointFacts): void {
    this.sink.add({ type: "checkpoint", ...facts, parent: this.last ?? facts.parent }, false);
    this.last = facts.checkpoint;
  }

  /** The graph's own states, its questions and its result are known from its rows. */
  emitted(event: StreamEvent): void {
    const { type, path } = event;
    if (type === "interrupt" || type === "done" || (type === "state" && path.length === 0)) return;
    try {
      if (type === "state") this.innerState(event as StreamEvent & { state: Values });
      else if (this.sink.isFull && (type === "custom" || type === "token"))
        this.leaveOut(type, "events come faster than they can be saved");
      else this.sink.add({ type: "emitted", event: this.saved(event) }, type !== "update");
    } catch (error) {
      this.leaveOut(type, messageOf(error));
    }
  }

  private leaveOut(type: string, reason: string): void {
    if (!this.leftOut.has(type)) this.warn(`A ${type} event is left out, and more may be: ${reason}`);
    this.leftOut.add(type);
  }

  /** `run.emit` takes what a thread cannot hold, so that is sent as its JSON. */
  private saved(event: StreamEvent): SavedEvent {
    try {
      return saveEvent(this.codec, event);
    } catch (error) {
      if (event.type !== "custom") throw error;
      return saveEvent(this.codec, JSON.parse(JSON.stringify(event)) as StreamEvent);
    }
  }

  private innerState({ path, step, state }: StreamEvent & { state: Values }): void {
    const pairs = Object.entries(state).map(([field, value]) => [field, this.codec.encode(value, field)]);
    const key = JSON.stringify(path);
    const follows = this.inner.has(key);
    const patch = diff(follows ? this.inner.get(key) : this.own, pairs);
    this.inner.set(key, pairs);
    this.sink.add({ type: "inner", path, step, follows, patch }, false);
  }
}
