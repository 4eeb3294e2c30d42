// The record of a call on a thread: its status and its events. Any process can read it, or take it one turn further.
import type { GraphError } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Checkpointer, CheckpointerParts } from "../threads/checkpointer.js";
import { loadFailure, saveFailure } from "../threads/failures.js";
import type { RunRow, RunStorage } from "./storage.js";

/** A host adds what it needs to go on with the run. */
export interface RunData {
  thread: string;
  error?: Json | undefined;
}

export interface RunRecord<Data extends RunData = RunData> extends Omit<RunRow, "data"> {
  data: Data;
}

/** A run is `stopping` from its failure until its work is saved, and `lost` if another call has taken its thread. */
export function statusOf({ ended, held, data }: RunRecord): "running" | "stopping" | "lost" | "failed" | "done" {
  if (ended) return data.error === undefined ? "done" : "failed";
  if (!held) return "lost";
  return data.error === undefined ? "running" : "stopping";
}

export function isOver({ ended, held }: RunRecord): boolean {
  return ended || !held;
}

/** A run as it is before its first `commit`. */
export function newRun<Data extends RunData>(id: string, data: Data): RunRecord<Data> {
  return { id, seq: 0, turn: -1, ended: false, held: true, data };
}

/** Records are sealed, and their errors saved, as the checkpointer does it for threads. */
export class RunRecords<Data extends RunData = RunData, Extra = object> {
  readonly storage: RunStorage<Extra>;
  readonly parts: CheckpointerParts;

  constructor(storage: RunStorage<Extra>, checkpointer: Checkpointer) {
    this.storage = storage;
    this.parts = checkpointer["~parts"];
  }

  async read(id: string): Promise<RunRecord<Data> | undefined> {
    return this.opened(await this.storage.read(id));
  }

  async readLast(thread: string): Promise<RunRecord<Data> | undefined> {
    return this.opened(await this.storage.readLast(this.parts.logOf(thread).name));
  }

  private async opened(row: RunRow | undefined): Promise<RunRecord<Data> | undefined> {
    return row && { ...row, data: await this.unseal<Data>(row.data, `call ${row.id}`) };
  }

  /** Makes `data` the run's next turn. Gives nothing if someone else has taken that turn, or the thread. */
  async commit(
    run: RunRecord<Data>,
    data: Data,
    change: Extra & { seq?: number; ended?: boolean; events?: readonly object[] },
  ): Promise<RunRecord<Data> | undefined> {
    const { seq = run.seq, ended = false, events = [] } = change;
    const next = { id: run.id, seq, turn: run.turn + 1, ended, held: !ended, data };
    const sealed = { data: await this.seal(data, `call ${run.id}`), events: await this.sealEvents(run.id, events) };
    const thread = this.parts.logOf(data.thread).name;
    return (await this.storage.commit({ ...change, ...next, ...sealed, thread })) ? next : undefined;
  }

  seal(value: object, address: string): Promise<Uint8Array> {
    return this.parts.envelope.seal(JSON.stringify(value), address);
  }

  async unseal<T>(data: Uint8Array, address: string): Promise<T> {
    return (await this.parts.envelope.open(data, address, "The record of a run")) as T;
  }

  /** Events must be JSON. */
  async sealEvents(id: string, events: readonly object[]): Promise<Uint8Array | undefined> {
    return events.length > 0 ? this.seal(events, `events ${id}`) : undefined;
  }

  saveError(error: unknown): Json {
    return saveFailure({ error }, this.parts.codec);
  }

  loadError(json: Json): GraphError {
    return loadFailure(json, this.parts.codec).error as GraphError;
  }
}
