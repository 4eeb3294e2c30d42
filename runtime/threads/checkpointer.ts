import { GraphError, invalidInput, show } from "../dsl/errors.js";
import type { Machine } from "../engine/machine.js";
import { Codec } from "../saving/codec.js";
import { Envelope } from "../saving/envelope.js";
import { checkLength, escapeName, unescapeName } from "../saving/names.js";
import { refuseUnknown, stored, type SavingOptions } from "../saving/storage.js";
import { ThreadCalls } from "./calls.js";
import { ThreadFinder, type FoundThreads, type ThreadQuery } from "./find.js";
import type { Options } from "./graph.js";
import { Heads, USUAL_CACHE_BYTES } from "./heads.js";
import { Lease } from "./lease.js";
import { Log, NEWEST } from "./log.js";
import { prune } from "./prune.js";
import type { ThreadStorage } from "./storage.js";

export interface CheckpointerOptions extends SavingOptions {
  /** How long a thread stays claimed after its caller has died. 30,000 by default. */
  leaseMs?: number | undefined;
  /** The most memory for the newest checkpoints of the threads that were used last. 64 MB by default, and 0 keeps none. */
  cacheBytes?: number | undefined;
}

/** Keeps the threads of any number of graphs. */
export interface Checkpointer {
  /** The ids of the threads, sorted. */
  listThreads(): Promise<string[]>;
  /** A page of threads from the index, newest first. None of them is loaded. */
  findThreads(query?: ThreadQuery): Promise<FoundThreads>;
  /** Fails with `thread-busy` while a call is using the thread. */
  deleteThread(thread: string): Promise<void>;
  /** Drops all but the newest `keep` checkpoints of a thread, 1 by default. What is pending stays. */
  prune(thread: string, options?: { keep?: number }): Promise<void>;
  close(): Promise<void>;
  /** What a graph calls. The code for threads comes with the checkpointer, so a bundle without one has none of it. */
  readonly "~open": (machine: Machine, options: Options) => ThreadCalls;
  /** What a host needs that holds threads in a way of its own. */
  readonly "~parts": CheckpointerParts;
}

export interface CheckpointerParts {
  storage: ThreadStorage;
  codec: Codec;
  envelope: Envelope;
  leaseMs: number;
  logOf: (thread: string) => Log;
  finder: ThreadFinder;
}

/** A checkpointer on any storage. */
export function createCheckpointer(storage: ThreadStorage, options: CheckpointerOptions = {}): Checkpointer {
  refuseUnknown(options, ["leaseMs", "cacheBytes"]);
  const { leaseMs = 30_000, cacheBytes = USUAL_CACHE_BYTES, classes, key } = options;
  if (!(Number.isFinite(leaseMs) && leaseMs > 0)) throw invalidInput("leaseMs must be a number above 0");
  if (!(Number.isFinite(cacheBytes) && cacheBytes >= 0)) throw invalidInput("cacheBytes must be a number from 0");
  const heads = new Heads(cacheBytes);
  const codec = new Codec(classes);
  const envelope = new Envelope(key);
  let isClosed = false;
  const checkOpen = (): void => {
    if (isClosed) throw new GraphError("storage", "The checkpointer is closed");
  };
  const logOf = (thread: string): Log => {
    checkOpen();
    if (thread === "") throw invalidInput("A thread's id must not be empty");
    return new Log(thread, checkLength(escapeName(thread, "A thread's id"), "A thread's id"), storage, envelope, heads);
  };
  const hold = <T>(log: Log, work: (lease: Lease) => Promise<T>): Promise<T> =>
    Lease.hold(storage, log, Math.ceil(leaseMs), work);
  const parts = { storage, codec, envelope, leaseMs: Math.ceil(leaseMs), logOf };
  const finder = new ThreadFinder(parts);

  return {
    async listThreads() {
      checkOpen();
      return (await stored("list the threads", async () => (await storage.list()).map(unescapeName))).sort();
    },
    async findThreads(query = {}) {
      checkOpen();
      const { threads, next } = await finder.find(query);
      return {
        threads: threads.map(
          ({ createdAt: _at, cursor: _cursor, runs: _runs, unfinished: _left, ...thread }) => thread,
        ),
        next,
      };
    },
    async deleteThread(thread) {
      const log = logOf(thread);
      await hold(log, (lease) => lease.write([], NEWEST).finally(() => heads.forget(log.name)));
    },
    async prune(thread, given = {}) {
      const keep = keepOf(given);
      const log = logOf(thread);
      await hold(log, (lease) => prune(log, lease, keep));
    },
    close() {
      isClosed = true;
      heads.close();
      return stored("close", () => storage.close());
    },
    "~open"(machine, given) {
      const log = logOf(given.thread!);
      return new ThreadCalls(machine, given, log, codec.with(machine.adapter?.classes), (work) => hold(log, work));
    },
    "~parts": { ...parts, finder },
  };
}

/** Options that were not understood would mean the default, which drops the most. */
function keepOf(options: unknown): number {
  if (typeof options !== "object" || options === null)
    throw invalidInput(`prune takes options such as { keep: 10 }, and was given ${show(options)}`);
  const { keep = 1, ...others } = options as { keep?: number };
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw invalidInput(`There is no option ${show(unknown)}; there is keep`);
  if (!(Number.isInteger(keep) && keep >= 1)) throw invalidInput("keep must be a whole number from 1");
  return keep;
}
