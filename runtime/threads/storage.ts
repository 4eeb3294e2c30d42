import type { Summary, ThreadIndex } from "./thread-index.js";

export interface Row {
  /** Rises with each row of a thread. */
  seq: number;
  data: Uint8Array;
  /** On a row that is being written: what a storage with an `index` saves there, in the same transaction. */
  summary?: Summary | undefined;
}

/**
 * All that a database must do to keep threads: numbered rows of bytes, and a lease for each thread. `createCheckpointer`
 * does the rest, and `checkpointerConformance` in `graphc/testing` tests the two together. A thread's name is well-formed
 * text of at most 1,024 bytes with no control character.
 */
export interface ThreadStorage {
  /** Takes the lease for `ms`, unless another owner holds one that has not lapsed. */
  claim(thread: string, owner: string, ms: number): Promise<boolean>;
  /**
   * If no one else has taken the lease since `owner` did: renews it for `ms`, deletes the rows below `dropBelow`, and adds
   * or replaces `rows`. It does all of this or none, and it is durable when it resolves.
   */
  write(thread: string, owner: string, ms: number, rows: readonly Row[], dropBelow?: number): Promise<boolean>;
  /** Gives the lease up, if `owner` holds it. */
  release(thread: string, owner: string): Promise<void>;
  /** Whether anyone holds a lease that has not lapsed. Without this, a thread that is `pending` counts as running. */
  isHeld?(thread: string): Promise<boolean>;
  /** At most `limit` rows from `upTo` down, newest first. */
  read(thread: string, upTo: number, limit: number): Promise<Row[]>;
  /** The threads that have rows, in any order. */
  list(): Promise<string[]>;
  /** At most `limit` of them that come after `after`, in the order of their UTF-8 bytes. `""` is before the first. */
  listAfter?(after: string, limit: number): Promise<string[]>;
  /** Without this, there is no `findThreads` and no `metadata`. */
  index?: ThreadIndex | undefined;
  close(): Promise<void>;
}

/** The methods of graphc's own databases. */
export type StorageMethods = Required<Omit<ThreadStorage, "index">>;
