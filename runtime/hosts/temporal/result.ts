// Waits for a call to end, and gives what it would have given in process. PostgreSQL has the truth, and Temporal only
// says when to look.
import { setTimeout } from "node:timers/promises";
import { GraphError, show } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import type { Observer } from "../../engine/execution.js";
import { openQuestionsOf } from "../../engine/frame.js";
import type { Machine, Values } from "../../engine/machine.js";
import { followRun } from "../../runs/follow.js";
import { isOutage } from "../../storage/postgres/database.js";
import { decodeFrame, type Document } from "../../threads/document.js";
import { within } from "../../engine/timers.js";
import { resultOf } from "../process/call.js";
import { loadEvent, type SavedEvent } from "../../runs/saved-events.js";
import { faultOf } from "./faults.js";
import type { Remote } from "./launch.js";
import type { WorkflowEnd } from "./protocol.js";
import type { TemporalRun } from "./records.js";
import { stallWarner } from "./stalls.js";
import { stop } from "./stop.js";

const POLL_MS = 1000;
const STREAM_POLL_MS = 40;
/** Long enough to give up on a dead worker. After it the caller is let go, and the thread stays held for the work under way. */
const CANCEL_MS = 4000;
const GOES_ON = "the run goes on, and attach finds it";

export async function cancel({ records, workflows }: Remote, call: string, error: GraphError): Promise<void> {
  // If the database is out of reach, the workflow stops the call once it is back.
  await stop(records, call, error).finally(() => workflows.cancel(call));
}

/** `leaving` cancels the call when it aborts. */
export async function waitForResult(
  remote: Remote,
  machine: Machine,
  begun: TemporalRun,
  leaving: AbortSignal,
  observer?: Observer,
): Promise<Values> {
  const { records, workflows, closed } = remote;
  const { id } = begun;
  const { thread } = begun.data;
  const codec = records.parts.codec.with(machine.adapter?.classes);
  const over = new AbortController();
  const news = new AbortController();
  const wake = (): void => news.abort();
  const impatient = new AbortController();
  const hurry = (): void => (impatient.abort(), wake());
  for (const signal of [leaving, closed]) signal.addEventListener("abort", hurry, { signal: over.signal });
  const retrying = <T>(work: () => Promise<T>): Promise<T> => records.retrying(work, impatient.signal);
  let verdict: WorkflowEnd | undefined;
  void workflows.verdict(begun, over.signal).then((found) => ((verdict = found), wake()));

  let abort: GraphError | undefined;
  const read = async (): Promise<TemporalRun | undefined> => {
    if (closed.aborted) throw new GraphError("storage", `The client is closed; ${GOES_ON}`);
    if (leaving.aborted) {
      abort = aborted(leaving.reason);
      let isCancelled = false;
      const cancelling = cancel(remote, id, abort).then(() => (isCancelled = true));
      await within(CANCEL_MS, cancelling);
      if (!isCancelled) throw abort;
    }
    // An ended call stays as it is, so this tells only on a workflow that has left its call behind.
    return retrying(() => (verdict ? stop(records, id, faultOf(verdict)) : records.read(id)));
  };
  const warnIfStalled = stallWarner(workflows, over.signal);
  try {
    const call = await followRun(records, id, {
      read,
      retry: async (request) => (abort ? [] : retrying(request)),
      onEvent: observer && ((event: SavedEvent) => observer.emitted!(loadEvent(codec, event))),
      wait(running) {
        warnIfStalled(running);
        return setTimeout(observer ? STREAM_POLL_MS : POLL_MS, undefined, { signal: news.signal }).catch(() => {});
      },
    });
    if (!call) throw new GraphError("storage", `The run's checkpoint on the thread ${show(thread)} has been deleted`);
    if (!call.ended) throw new GraphError("thread-busy", `Another call has taken the thread ${show(thread)}`);
    return await retrying(() => resultOrError(remote, machine, call, abort, observer));
  } catch (error) {
    if (!isOutage(error)) throw error;
    const { message, cause } = error as GraphError;
    if (!leaving.aborted) throw new GraphError("storage", `${message}; ${GOES_ON}`, { cause });
    await workflows.cancel(id);
    throw aborted(leaving.reason);
  } finally {
    over.abort();
  }
}

async function resultOrError(
  { records }: Remote,
  machine: Machine,
  call: TemporalRun,
  abort: GraphError | undefined,
  observer: Observer | undefined,
): Promise<Values> {
  const { error, isBorrowed, thread } = call.data;
  const document = (await records.head(call)).loaded.document as Document;
  const frame = decodeFrame(document.frame, records.parts.codec.with(machine.adapter?.classes));
  // A thread that stays behind costs less than a result that is lost.
  if (isBorrowed) await records.checkpointer.deleteThread(thread).catch(() => {});
  if (error === undefined) return resultOf(machine, frame, openQuestionsOf(frame), observer);
  const saved = records.loadError(error);
  // The caller's own abort keeps the very reason that it was given.
  throw Object.assign(abort && saved.code === "aborted" ? abort : saved, { state: frame.state });
}
