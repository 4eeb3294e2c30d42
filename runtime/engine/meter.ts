// What the engine knows of metering. The code comes with a module that names `meter`.
import type { Json } from "../dsl/saved.js";
import type { Usage, UsageOptions } from "../dsl/usage.js";
import type { Attempt } from "./attempt.js";
import type { Execution } from "./execution.js";
import type { Machine } from "./machine.js";

export interface Meter {
  /** Throws if the options cannot be held. */
  check(machine: Machine, options: UsageOptions): void;
  /** Gives a call its meter. A module that meters nothing has only `check`. */
  open?(root: Execution, options: UsageOptions): void;
}

/** The meter of one call. It is no observer, since any of those costs each step several promises. */
export interface CallMeter {
  started(root: Execution): void;
  /** A step has been scheduled or committed. */
  stepped(execution: Execution): void;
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
