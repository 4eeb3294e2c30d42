// TypeScript finds a file's errors with one checker and answers questions with another, so it does its work twice. For a
// large file, a second process finds the errors while this one asks its questions.
import os from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from "node:worker_threads";
import type { Options } from "./config.js";
import type { TypeScriptError } from "./program.js";

/** In characters: a spec of several hundred nodes. Below it, loading the project again costs more than it saves. */
export const LARGE = 50_000;

export interface Job {
  roots: readonly string[];
  options: Options;
  files: readonly string[];
  /** What the first process has read. The second reads the disk, and answers only if it has read the same. */
  texts: ReadonlyMap<string, string | undefined>;
  port: MessagePort;
  state: Int32Array;
}

export const STATES = { starting: 0, working: 1, done: 2 };

export type FoundAhead = Map<string, Omit<TypeScriptError, "file">[]>;

/** A thread that runs out of memory tells nobody who is blocked. */
const LONGEST_WAIT_MS = 60_000;

/** Gives a function that waits for the errors of each file. It gives none where the caller must find them itself. */
export function findAhead(job: Omit<Job, "port" | "state">): () => FoundAhead | undefined {
  if (os.availableParallelism() < 2) return () => undefined;
  const { port1, port2: port } = new MessageChannel();
  const state = new Int32Array(new SharedArrayBuffer(4));
  const workerData: Job = { ...job, port, state };
  new Worker(new URL("../typescript/ahead-thread.js", import.meta.url), {
    workerData,
    transferList: [port],
    execArgv: [],
  })
    .on("error", () => {})
    .unref();
  return () => {
    Atomics.wait(state, 0, STATES.working, LONGEST_WAIT_MS);
    return receiveMessageOnPort(port1)?.message as FoundAhead | undefined;
  };
}
