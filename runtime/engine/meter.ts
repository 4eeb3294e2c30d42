// What the engine knows of metering. The code comes with a module that names `meter`.
import type { Json } from "../dsl/saved.js";
import type { Usage, UsageOptions } from "../dsl/usage.js";
import type { Attempt } from "./attempt.js";
import type { Observer } from "./execution.js";
import type { Machine } from "./machine.js";

export interface Meter {
  /** Throws if the options cannot be held. */
  check(machine: Machine, options: UsageOptions): void;
  /** Meters one call, from when it has `started`. A module of an earlier release has only `check`. */
  open?(options: UsageOptions): Observer;
}

/** The meter of one call. */
export interface CallMeter {
  usage(attempt: Attempt): Usage;
  spend(attempt: Attempt, model: unknown, fn: unknown, usageOf: unknown): Promise<unknown>;
  /** The code of a failure that a budget has caused, however it was wrapped. */
  codeOf(cause: unknown): "budget" | undefined;
}

/** Where a thread keeps its usage. It is apart from the frame, which a rewind sets back. */
export interface UsageKeeper {
  readonly ledger: Json | undefined;
  saveLedger(ledger: Json): Promise<void>;
}
