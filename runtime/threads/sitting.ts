// How a call leaves its thread.
import type { Frame } from "../engine/frame.js";
import type { GraphError } from "../errors.js";
import type { Journal } from "./journal.js";
import type { Loaded } from "./log.js";
import type { Writer } from "./writer.js";

/** A call that has begun on a thread. */
export interface Sitting {
  frame: Frame;
  journal: Journal;
  writer: Writer;
  /** It has nothing to run, and its journal is closed already. */
  isIdle: boolean;
  /** The checkpoint that it began on. */
  from(): Promise<Loaded | undefined>;
}

/** Saves a call that has ended or paused. */
export async function closeRested({ frame, journal, isIdle }: Sitting): Promise<void> {
  if (!isIdle) await journal.close(frame.tasks.length > 0 ? "paused" : "done");
  if (journal.replay.refusal) throw Object.assign(journal.replay.refusal, { state: frame.state });
}

/** Saves a call that has failed, and throws what it is to report. */
export async function closeFailed(sitting: Sitting, error: unknown): Promise<never> {
  const { frame, journal, writer, isIdle } = sitting;
  // The graph of a `run.call` is known only once it is called. Its misfit undoes this call, unless work would be lost.
  const isUndone = (error as GraphError).code === "thread-mismatch" && !journal.hasWorked;
  // The failure to report is the first, unless it could not even be saved.
  await journal.close(isIdle || isUndone ? undefined : "failed").catch((failure: GraphError) => {
    if (failure.code !== "unsaveable") throw Object.assign(failure, { state: frame.state });
  });
  const from = isUndone ? await sitting.from() : undefined;
  if (from && writer.head!.seq !== from.seq) await writer.write("rest", from.document, true);
  throw error;
}
