// What a storage keeps of each thread beside its rows, so that threads can be found without being loaded. Names are escaped, as
// those of threads are, and times are in microseconds.
import type { Status } from "./document.js";

/** One key of a thread's metadata. */
export interface Label {
  name: string;
  /** The same for the same name and value. */
  tag: string;
  data: Uint8Array;
}

/** Where a thread stands. It is saved when a call begins and when it ends, and not with each step. */
export interface Summary {
  graph: string | undefined;
  status: Status;
  time: number;
  questions: Uint8Array | undefined;
  /** These are added, or replace those of the same name. */
  labels: readonly Label[];
}

export interface IndexRow {
  thread: string;
  graph: string | undefined;
  /** Nothing for a thread of format 1 that has yet to be read. */
  status: Status | "empty" | undefined;
  owner: string | undefined;
  created: number;
  updated: number;
  questions: Uint8Array | undefined;
  labels: Omit<Label, "tag">[];
  /** How many runs have been queued on it, and how many of those have ended. */
  runs: number;
  ended: number;
}

export interface IndexQuery {
  graph: string | undefined;
  status: string | undefined;
  owner: string | undefined;
  tags: readonly string[];
  after: Pick<IndexRow, "updated" | "thread"> | undefined;
  limit: number;
}

export type NewThread = Pick<IndexRow, "thread" | "graph" | "owner" | "created"> & Pick<Summary, "labels">;

export interface ThreadIndex {
  /** Newest first. */
  find(query: IndexQuery): Promise<IndexRow[]>;
  get(thread: string): Promise<IndexRow | undefined>;
  /** Adds an `empty` thread, unless there is one of that name. Gives which. */
  create(thread: NewThread): Promise<boolean>;
  /** Changes the metadata of a thread that exists, whoever holds it. */
  label(thread: string, labels: readonly Label[]): Promise<void>;
  /** The next threads by name that have no status. */
  unread(after: string, limit: number): Promise<string[]>;
  /** Saves the summary of a thread that still has no status. */
  fill(thread: string, summary: Summary): Promise<void>;
}

let latest = 0;

/** A time for the index. No two in one process are the same, so threads that change within a millisecond keep their order. */
export function indexTime(ms: number): number {
  const time = ms * 1000;
  return (latest = latest >= time && latest < time + 999 ? latest + 1 : time);
}
