import type { Store } from "./store.js";
import type { Schema } from "./schema.js";
import type { AnySpec, InputOf, OutputOf } from "./spec.js";
import type { Tokens, Usage } from "./usage.js";

/** What the function of a `run.once` is given. */
export interface Effect {
  /** The same on every replay, retry and host of this `once`, and different for any other. It has 32 hex digits. */
  idempotencyKey: string;
}

/**
 * The second argument of a node or router. Its members can be destructured. It is declared as a class so that
 * TypeScript knows that a spread does not copy the accessors.
 */
export declare abstract class Run<Context = unknown> {
  /** What the caller passed for this call. It is never saved. */
  readonly context: Context;
  readonly node: string;
  /** The step of this run, from 1. It is 0 in the `start` router. */
  readonly step: number;
  /** How many times this node has been visited in this run, from 1. */
  readonly visit: number;
  /** The failure, in an `onError` router and in the nodes that it leads to. */
  readonly error: unknown;
  /** Aborts when the call is cancelled, this attempt times out, or a task beside it fails. */
  get signal(): AbortSignal;
  get thread(): string | undefined;
  /** Memory across threads. It throws if the call was given no `store`. */
  get store(): Store;
  /** Puts a `custom` event on the stream. */
  get emit(): (data: unknown) => void;
  /** Pauses the run. On a resume the node starts again, and this call returns the answer. */
  get interrupt(): <Answer = unknown>(question: unknown, schema?: Schema<Answer>) => Answer;
  /** Runs `fn` and keeps its result for this visit, so that a resume or a retry does not repeat it. */
  get once(): <T>(key: string, fn: (effect: Effect) => T) => Promise<Awaited<T>>;
  /** Runs another graph with a state of its own. */
  get call(): <Child extends AnySpec<Context>>(spec: Child, input: InputOf<Child>) => Promise<OutputOf<Child>>;
  /** What the run's model calls had used before this step. A router also sees the step that it follows. */
  get usage(): Readonly<Usage>;
  /** Meters one model call through any client. `fn` makes the request, once the budget allows it. */
  get spend(): <T>(
    model: string,
    fn: () => T,
    usageOf: (result: Awaited<T>) => Tokens | undefined,
  ) => Promise<Awaited<T>>;
}
