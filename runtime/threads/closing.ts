// How a call leaves its thread.
import type { GraphError } from "../dsl/errors.js";
import { aborted, onAbort } from "../engine/abort.js";
import type { Frame } from "../engine/frame.js";
import { ONCE_GRACE_MS, type Journal } from "./journal.js";
import type { Loaded } from "./log.js";
import type { Writer } from "./writer.js";

/** A call that has begun on a thread. */
export interface OpenCall {
  frame: Frame;
  journal: Journal;
  writer: Writer;
  /** It has nothing to run, and its journal is closed already. */
  isIdle: boolean;
  /** The checkpoint that it began on. */
  from(): Promise<Loaded | undefined>;
}

/** Saves a call that has ended or paused. */
export async function closeCall({ frame, journal, isIdle }: OpenCall): Promise<void> {
  if (!isIdle) await journal.close(frame.tasks.length > 0 ? "paused" : "done");
  if (journal.replay.refusal) throw Object.assign(journal.replay.refusal, { state: frame.state });
}

/** Saves a call that has failed, and throws what it is to report. */
export async function closeFailed(openCall: OpenCall, error: unknown): Promise<never> {
  const { frame, journal, writer, isIdle } = openCall;
  // The graph of a `run.call` is known only once it is called. Its misfit undoes this call, unless work would be lost.
  const isUndone = (error as GraphError).code === "thread-mismatch" && !journal.hasWorked;
  // The failure to report is the first, unless it could not even be saved.
  await journal.close(isIdle || isUndone ? undefined : "failed", error as GraphError).catch((failure: GraphError) => {
    if (failure.code !== "unsaveable") throw Object.assign(failure, { state: frame.state });
  });
  const from = isUndone ? await openCall.from() : undefined;
  if (from && writer.head!.seq !== from.seq) await writer.write("rest", from.document, true);
  throw error;
}

/** After an abort there is time for a `run.once` to end, and this much more to save. */
const SAVING_MS = 500;

/** A call that is aborted rejects soon, though the storage does not answer. The saving goes on behind it, with the thread held. */
export function unlessStuck(
  signal: AbortSignal | undefined,
  call: (onAborted: (error: GraphError) => void) => Promise<void>,
): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let forget: (() => void) | undefined;
  let error: GraphError | undefined;
  return new Promise<void>((resolve, reject) => {
    const giveUp = (): void => reject(error ?? aborted(signal!.reason));
    const countDown = (): void => void (timer ??= setTimeout(giveUp, ONCE_GRACE_MS + SAVING_MS));
    forget = signal && onAbort(signal, countDown);
    call((given) => ((error = given), countDown())).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    forget?.();
  });
}
