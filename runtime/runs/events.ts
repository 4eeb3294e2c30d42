// The events of a queued run, as they are saved and as they are read. Each state is saved as its difference from the one before,
// so a follower always reads from the start, and comes to the same numbers as any other.
import type { Json } from "../dsl/saved.js";
import type { UsageEvent } from "../dsl/usage.js";
import type { Values } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";
import { apply, type Patch } from "../saving/patch.js";
import type { Pairs, Status } from "../threads/document.js";
import type { RunInfo } from "./info.js";
import { loadEvent, type SavedEvent } from "./saved-events.js";

interface At {
  step: number;
  /** The subgraph nodes around the event. */
  path: readonly string[];
}

export interface CheckpointFacts {
  checkpoint: string;
  /** The checkpoint before it in this run, or the one that the run began on. */
  parent: string | undefined;
  /** The steps that are in its state. */
  step: number;
  /** The nodes that have yet to finish in the next step. */
  next: string[];
  status: Status;
}

/** A state is decoded only when it is asked for. */
interface HasState {
  state(): Values;
}

type Details =
  /** Past the first `start`, the run has been taken over, and the tasks that had not finished start again. */
  | { type: "started"; start: number }
  /** The graph's own state is durable. There is one as each start begins, one after each step, and one where it stops. */
  | ({ type: "checkpoint"; isChanged: boolean } & CheckpointFacts & HasState)
  /** A step of a subgraph has ended. */
  | ({ type: "state" } & At & HasState)
  | ({ type: "update"; node: string; update: Values } & At)
  | ({ type: "token"; node: string; task: string; messageId: string; text: string; chunk: unknown } & At)
  | ({ type: "custom"; node: string; data: unknown; name?: string } & At)
  | (UsageEvent & At)
  | { type: "ended"; run: RunInfo };

/** `number` counts the events of a run from 1. The last is `ended`. */
export type RunEvent = Details & { number: number; time: Date };

export type LoggedEvent =
  | { type: "started"; start: number }
  | { type: "changed"; patch: Patch }
  | ({ type: "checkpoint" } & CheckpointFacts)
  /** Its patch applies to the last state with its path if it `follows`, and otherwise to the graph's own. */
  | ({ type: "inner"; follows: boolean; patch: Patch | undefined } & At)
  | { type: "emitted"; event: SavedEvent }
  /** The events before it are those of these rows of another host, which are not to be copied again. */
  | { type: "copied"; rows: number[] };

/** What is sealed as one row. */
export type Batch = [time: number, events: LoggedEvent[]];

export function batchAddress(run: string, seq: number): string {
  return `events ${run} ${seq}`;
}

/** Takes the batches of one run in order. */
export class EventReader {
  private readonly codec: Codec;
  private count = 0;
  private own: Json = null;
  private readonly inner = new Map<string, Json>();
  private isChanged = false;

  constructor(codec: Codec) {
    this.codec = codec;
  }

  *read([time, events]: Batch): Generator<RunEvent, void> {
    for (const event of events) {
      const details = this.detailsOf(event);
      if (details) yield Object.assign(details, { number: ++this.count, time: new Date(time) });
    }
  }

  ended(run: RunInfo): RunEvent {
    return { type: "ended", run, number: ++this.count, time: run.updatedAt };
  }

  private detailsOf(event: LoggedEvent): Details | undefined {
    switch (event.type) {
      case "started":
        return { ...event };
      case "changed":
        this.own = apply(this.own, event.patch);
        this.isChanged = true;
        return undefined;
      case "checkpoint": {
        const { isChanged } = this;
        this.isChanged = false;
        return { ...event, isChanged, state: this.decoding(this.own) };
      }
      case "inner": {
        const key = JSON.stringify(event.path);
        const base = event.follows ? this.inner.get(key)! : this.own;
        const state = event.patch ? apply(base, event.patch) : base;
        this.inner.set(key, state);
        return { type: "state", path: event.path, step: event.step, state: this.decoding(state) };
      }
      case "copied":
        return undefined;
      case "emitted":
        return loadEvent(this.codec, event.event) as Details;
    }
  }

  private decoding(pairs: Json): () => Values {
    return () => Object.fromEntries((pairs as Pairs<Json>).map(([field, json]) => [field, this.codec.decode(json)]));
  }
}
