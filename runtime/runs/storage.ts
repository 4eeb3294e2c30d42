import type { Row } from "../threads/storage.js";

export interface RunRow {
  id: string;
  /** The thread's newest checkpoint. It is 0 in a storage that does not keep the thread. */
  seq: number;
  /** Counts the changes to the record, from 0. */
  turn: number;
  ended: boolean;
  /** Whether the run has its thread. */
  held: boolean;
  data: Uint8Array;
}

/** One turn of a record, with a batch of events to add. */
export interface RunChange extends Omit<RunRow, "held"> {
  thread: string;
  events: Uint8Array | undefined;
}

/** All that a database must do to keep the record of runs. `Extra` is what it can save together with a turn. */
export interface RunStorage<Extra = object> {
  read(id: string): Promise<RunRow | undefined>;
  /** The latest run on a thread. */
  readLast(thread: string): Promise<RunRow | undefined>;
  /** Makes all of a change or none, and gives which. It takes the turn before this one, and that the run has its thread. */
  commit(change: RunChange & Extra): Promise<boolean>;
  /** Drops the batches that have been `read`, and gives the oldest of the rest by number. A reply that is lost loses none. */
  nextEvents(id: string, read: readonly Row[]): Promise<Row[]>;
}
