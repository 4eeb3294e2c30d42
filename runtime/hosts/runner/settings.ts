import { invalidInput, show } from "../../dsl/errors.js";
import type { Store } from "../../dsl/store.js";
import type { Observer, StreamEvent } from "../../engine/execution.js";
import type { RunInfo } from "../../runs/info.js";
import type { Checkpointer } from "../../threads/checkpointer.js";
import type { AnyGraph } from "./graphs.js";
import type { User } from "./request.js";

export interface RunCaller<Caller extends User = User> {
  /** Who started the run. On a server with no `auth`, nobody. */
  user: Caller | undefined;
  /** The id of the user whose thread it is. It is not `user`'s when another answers a question. */
  owner: string | undefined;
  thread: string;
  graph: string;
}

export interface RunLimits {
  /** The most runs that this process works on at once. 1,000 by default. */
  maxRuns?: number | undefined;
  /** The most unfinished runs in the database, roughly. 10,000 by default. */
  maxQueued?: number | undefined;
  /** The most unfinished runs on one thread. 20 by default. */
  maxQueuedPerThread?: number | undefined;
  /** A run is given up once its process has died this often with no task of it finished. 8 by default. */
  maxCrashes?: number | undefined;
  /** How long a run's events are kept after its end. An hour by default. */
  keepEventsMs?: number | undefined;
  /** How long `close` lets runs go on before it hands them back to the queue. 25,000 by default. */
  drainMs?: number | undefined;
}

export interface RunnerOptions<Caller extends User = User> extends RunLimits {
  /** The graphs whose runs this process takes. What `with` has set on one holds for its runs. */
  graphs: readonly AnyGraph[];
  /** On SQLite or PostgreSQL. */
  checkpointer: Checkpointer;
  store?: Store | undefined;
  /** The context, or a function that makes it at each start of a run. */
  context?: ((caller: RunCaller<Caller>) => unknown) | object | undefined;
  /** Hears of each run that ends in this process. */
  onEnd?: ((run: RunInfo, user: Caller | undefined) => void) | undefined;
  /** Hears of what fails outside any run, such as the database. It goes to the console by default. */
  onError?: ((error: unknown) => void) | undefined;
}

/** For a tool that shows more of a run than its graph's `output`. */
export interface Inspection {
  showsAllFields?: boolean;
  /** Makes one more observer for a start of a run. What that gives to `emit` is among the run's events, at once after `save`. */
  observe?: (emit: (event: StreamEvent) => void, save: () => Promise<unknown>) => Observer;
  /** Whether this process may take a run that it finds waiting on this thread. By default it takes any. */
  takes?: (thread: string) => boolean;
}

const DEFAULTS = {
  maxRuns: 1000,
  maxQueued: 10_000,
  maxQueuedPerThread: 20,
  maxCrashes: 8,
  keepEventsMs: 3_600_000,
  drainMs: 25_000,
};

export const RUN_LIMITS = Object.keys(DEFAULTS) as (keyof RunLimits)[];

/** Each is a whole number, and only a time may be 0. */
export function withDefaults<Limits extends Record<string, number>>(
  defaults: Limits,
  given: { [K in keyof Limits]?: number | undefined },
): Limits {
  const entries = Object.entries(defaults).map(([name, usual]) => {
    const [value = usual, least] = [given[name], name.endsWith("Ms") ? 0 : 1];
    if (Number.isInteger(value) && value >= least && value < 2 ** 31) return [name, value];
    throw invalidInput(`${name} must be a whole number from ${least} to ${2 ** 31 - 1}, and is ${show(value)}`);
  });
  return Object.fromEntries(entries) as Limits;
}

export function limitsOf(given: RunLimits): typeof DEFAULTS {
  return withDefaults(DEFAULTS, given);
}
