// Waits for a call to end, and gives what it would have given in process. PostgreSQL has the truth, and Temporal only
// says when to look.
import { setTimeout } from "node:timers/promises";
import { resultOf } from "../process/call.js";
import type { Execution, Observer } from "../../engine/execution.js";
import type { Machine, Values } from "../../engine/machine.js";
import { GraphError, show } from "../../dsl/errors.js";
import { isOutage } from "../../storage/postgres/database.js";
import type { Control } from "../process/stream.js";
import { decodeFrame, type Document } from "../../threads/document.js";
import { within } from "../../threads/timers.js";
import { Doubts } from "./doubts.js";
import { loadDetails, takeEvents } from "./events.js";
import { faultOf } from "./faults.js";
import type { Remote } from "./launch.js";
import type { Call } from "./ledger.js";
import type { Fate } from "./protocol.js";
import { aborted } from "../../engine/abort.js";
import { stop } from "./stop.js";

const POLL_MS = 1000;
const STREAM_POLL_MS = 40;
/** Long enough to give up on a dead worker. After it the caller is let go, and the thread stays held for the work under way. */
const CANCEL_MS = 4000;
const GOES_ON = "the run goes on, and attach finds it";

export async function cancel({ ledger, workflows }: Remote, call: string, error: GraphError): Promise<void> {
  // If the database is out of reach, the workflow stops the call once it is back.
  await stop(ledger, call, error).finally(() => workflows.cancel(call));
}

/** `leaving` cancels the call when it aborts. */
export async function follow(
  remote: Remote,
  machine: Machine,
  begun: Call,
  leaving: AbortSignal,
  observer?: Observer,
  control?: Control,
): Promise<Values> {
  const { ledger, workflows, closed } = remote;
  const { id } = begun;
  const { thread } = begun.data;
  const codec = ledger.parts.codec.with(machine.adapter?.classes);
  const over = new AbortController();
  const news = new AbortController();
  const wake = (): void => news.abort();
  const impatient = new AbortController();
  const hurry = (): void => (impatient.abort(), wake());
  for (const signal of [leaving, closed]) signal.addEventListener("abort", hurry, { signal: over.signal });
  const patiently = <T>(work: () => Promise<T>): Promise<T> => ledger.patiently(work, impatient.signal);
  let verdict: Fate | undefined;
  void workflows.verdict(begun, over.signal).then((found) => ((verdict = found), wake()));

  let abort: GraphError | undefined;
  const doubts = new Doubts(workflows, over.signal);
  try {
    for (;;) {
      if (closed.aborted) throw new GraphError("storage", `The client is closed; ${GOES_ON}`);
      if (leaving.aborted) {
        abort = aborted(leaving.reason);
        let isCancelled = false;
        await within(
          CANCEL_MS,
          cancel(remote, id, abort).then(() => (isCancelled = true)),
        );
        if (!isCancelled) throw abort;
      }
      // An ended call stays as it is, so this tells only on a workflow that has left its call behind.
      const call = await patiently(() => (verdict ? stop(ledger, id, faultOf(verdict)) : ledger.read(id)));
      if (observer && !abort) {
        for await (const event of takeEvents(ledger, id, impatient.signal)) {
          const from = { frame: { step: event.step }, path: event.path } as Execution;
          observer.told!(from, event.type, loadDetails(codec, event));
        }
      }
      if (!call) throw new GraphError("storage", `The run's checkpoint on the thread ${show(thread)} has been deleted`);
      if (call.ended) return await patiently(() => outcomeOf(remote, machine, call, abort, control));
      if (!call.held) throw new GraphError("thread-busy", `Another call has taken the thread ${show(thread)}`);
      doubts.note(call);
      await setTimeout(observer ? STREAM_POLL_MS : POLL_MS, undefined, { signal: news.signal }).catch(() => {});
    }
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

async function outcomeOf(
  { ledger }: Remote,
  machine: Machine,
  call: Call,
  abort: GraphError | undefined,
  control: Control | undefined,
): Promise<Values> {
  const { error, isBorrowed, thread } = call.data;
  const document = (await ledger.head(call)).loaded.document as Document;
  const frame = decodeFrame(document.frame, ledger.parts.codec.with(machine.adapter?.classes));
  // A thread that stays behind costs less than a result that is lost.
  if (isBorrowed) await ledger.checkpointer.deleteThread(thread).catch(() => {});
  if (error === undefined) return resultOf(machine, frame, control);
  const saved = ledger.loadError(error);
  // The caller's own abort keeps the very reason that it was given.
  throw Object.assign(abort && saved.code === "aborted" ? abort : saved, { state: frame.state });
}
