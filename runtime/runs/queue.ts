// All that a database must do to keep runs that outlive their callers. A thread's runs are taken in order, by whoever holds its
// lease. Names are escaped, as those of threads are, and times are in milliseconds.
import type { Row } from "../threads/storage.js";

/** `crashed` is a run that was given up, since its process died too often. */
export type RunStatus = "queued" | "running" | "done" | "paused" | "failed" | "cancelled" | "crashed";

/** A run that is interrupted before it has begun still leaves its input on the thread. */
export type Stop = "cancel" | "interrupt";

export interface QueueRow {
  id: string;
  thread: string;
  /** Counts the runs of its thread, from 1. */
  place: number;
  graph: string;
  status: RunStatus;
  stop: Stop | undefined;
  starts: number;
  /** How often its process has died since one of its tasks last finished. */
  crashes: number;
  /** The last row that it has added to its thread. With none, its input has yet to be applied. */
  seq: number | undefined;
  /** How many batches of events it has saved. */
  batches: number;
  created: number;
  updated: number;
  isOver: boolean;
  /** Its events are no longer kept. */
  isExpired: boolean;
  details: Uint8Array;
  outcome: Uint8Array | undefined;
}

export interface NewRun extends Pick<QueueRow, "id" | "thread" | "graph" | "created" | "details"> {
  /** Who the thread must belong to. It may have been deleted and made again since its caller was let in. */
  owner: string | undefined;
  /** Which kind of host may take it. */
  host: string;
  /** What it is to do. It is dropped when the run ends. */
  request: Uint8Array;
}

/** A lease, by the name that it was claimed under. */
export interface Hold {
  name: string;
  owner: string;
  ms: number;
}

export interface Ending {
  /** `queued` hands the run back. */
  status: Exclude<RunStatus, "running">;
  outcome: Uint8Array | undefined;
  /** When its events may be dropped. */
  expires: number;
  releases: boolean;
}

/** What a run saves at once. Saving it again changes nothing more. One with an ending has no rows. */
export interface Progress {
  run: Pick<QueueRow, "id" | "thread">;
  time: number;
  rows: readonly Row[];
  seq: number | undefined;
  batch: Row | undefined;
  /** One of its tasks has finished, so its earlier crashes are forgotten. */
  hasWorked: boolean;
  ending: Ending | undefined;
}

export interface QueueWrites {
  /** Gives the run's place, or nothing if its thread is gone, is another graph's, or has `most` unfinished runs. */
  add(run: NewRun, most: number): Promise<number | undefined>;
  /** Starts the thread's first unfinished run, if that is for this host and the lease is still held. */
  take(thread: string, host: string, hold: Hold): Promise<(QueueRow & { request: Uint8Array }) | undefined>;
  /** Renews the lease and saves all of it, or gives `false` if the lease is another's. */
  save(hold: Hold, progress: Progress): Promise<boolean>;
  /** Asks the unfinished runs of a thread, from one place to another, to stop. */
  stop(thread: string, from: number, to: number, stop: Stop): Promise<void>;
  /** Cancels a run that nobody has worked on, and gives whether it was one. */
  drop(id: string, time: number, outcome: Uint8Array): Promise<boolean>;
  /** Drops the events of at most `limit` runs that have expired, and gives how many runs those were. */
  expire(time: number, limit: number): Promise<number>;
}

export interface QueueReads {
  read(id: string): Promise<QueueRow | undefined>;
  /** The runs of a thread from one place to another, the later first. */
  list(thread: string, from: number, to: number, limit: number): Promise<QueueRow[]>;
  /** The next batches of a run's events. */
  batches(id: string, after: number, limit: number): Promise<Row[]>;
  /** The next run of each thread that nobody holds, with the crashes that it will have once taken. The fewest come first. */
  due(graphs: readonly string[], host: string, limit: number): Promise<Pick<QueueRow, "id" | "thread" | "crashes">[]>;
  countUnfinished(): Promise<number>;
  /** The unfinished runs that have been asked to stop. */
  stopping(): Promise<string[]>;
  /** For each of these that exists, a text that changes when a follower has something new to read. */
  marksOfRuns(ids: readonly string[]): Promise<Map<string, string>>;
  marksOfThreads(threads: readonly string[]): Promise<Map<string, string>>;
}

export type RunQueue = QueueReads & QueueWrites;

export const LAST_PLACE = 0x7fff_ffff;
