// Tells a model which node or router it is called from, through any code between.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Attempt } from "../../../engine/attempt.js";
import type { ModelCall } from "../../../usage/index.js";
import type { Model } from "./usage.js";

/** A model's stream that has not come to its end. */
export interface OpenStream {
  /** The attempt that has opened it. */
  readonly attempt: Attempt;
  /** Reads the rest now, and keeps it for the stream's reader. */
  readAhead(): Promise<void>;
  /** Counts it as cut off. */
  giveUp(): Promise<unknown> | undefined;
}

export interface MeterScope {
  /** One for each metered run that the code is inside, innermost first. */
  attempts: readonly Attempt[];
  /** Those of the outermost node, and of all that runs inside it. */
  streams: Set<OpenStream>;
  /** Within a model's own code: that model, and its call in each run. */
  sending?: { model: Model; calls: Map<Attempt, ModelCall> } | undefined;
}

/** It is apart from LangChain's implicit config, which a user can replace, and which callbacks do not see. */
export const scopes = new AsyncLocalStorage<MeterScope>();

/** Runs the work of a node, a tool call or a router. Its model calls count in its own run, and in any around that. */
export function metered<T>(attempt: Attempt, work: () => T): T | Promise<Awaited<T>> {
  const { call } = attempt.execution;
  if (!call.meter) return work();
  const outer = scopes.getStore();
  const around = outer?.attempts.filter(({ execution }) => execution.call !== call) ?? [];
  const streams = outer?.streams ?? new Set();
  const result = scopes.run({ attempts: [attempt, ...around], streams, sending: outer?.sending }, work);
  if (!(result instanceof Promise)) return result;
  // `finally` would cost three more promises on every step.
  return result.then(
    (value: Awaited<T>) => (streams.size > 0 ? giveUp(streams, attempt).then(() => value) : value),
    async (error: unknown) => {
      await giveUp(streams, attempt);
      throw error;
    },
  );
}

/** By default, those that are open around the caller. */
export function readAhead(streams: Iterable<OpenStream> = scopes.getStore()?.streams ?? []): void {
  for (const stream of streams) void stream.readAhead();
}

/** Nothing tells a stream that its reader has just walked away. */
function giveUp(streams: Set<OpenStream>, attempt: Attempt): Promise<unknown> {
  return Promise.all([...streams].filter((one) => one.attempt === attempt).map(async (one) => one.giveUp()));
}
