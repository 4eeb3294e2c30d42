// One turn of a call: takes in the results that have come, and runs the engine's loop until it waits for tasks again.
// Nothing is written on the way. The whole turn is committed at its end, or not at all if another has got there first.
import { Execution } from "../../engine/execution.js";
import { execute } from "../../engine/loop.js";
import { GraphError } from "../../dsl/errors.js";
import { isOutage } from "../../storage/postgres/database.js";
import type { Json } from "../../dsl/saved.js";
import { same } from "../../saving/patch.js";
import { decodeFrame, failed, type Document } from "../../threads/document.js";
import { Journal } from "../../threads/journal.js";
import { closeFailed, closeRested, type Sitting } from "../../threads/sitting.js";
import { Writer } from "../../threads/writer.js";
import { sealEvents, type SavedEvent } from "./events.js";
import { frameAt, gather } from "./gather.js";
import { Setting, type Host } from "./host.js";
import { Draft, planOf, type Call, type Ledger, type Stand } from "./ledger.js";
import type { Plan } from "./protocol.js";
import { Spread, type Step } from "./spread.js";
import { aborted } from "../../engine/abort.js";
import { stop } from "./stop.js";
import type { Change } from "./tables.js";
import { MOST_STARTS } from "./tally.js";

/** The stands that can go on, each with whether all its tasks are over. One with a failure does not wait for that. */
type Ready = Map<Stand, boolean>;

const DEADLY =
  `A router, a reducer or the worker's context has lost its worker ${MOST_STARTS} times, as by ending the process, ` +
  "using up its memory or blocking it; once that is mended, go on with invoke(null)";

/** `starts` counts this attempt, and those before it that have lost their worker. */
export async function advance(host: Host, id: string, starts: number, signal: AbortSignal): Promise<Plan> {
  const { ledger } = host;
  for (;;) {
    signal.throwIfAborted();
    const call = await ledger.read(id);
    if (!call) return { verdict: "unknown" };
    if (call.ended || !call.held) return planOf(call);
    if (call.data.error !== undefined) await stop(ledger, id, undefined);
    else {
      const ready = await readyIn(ledger, call);
      if (ready.size === 0 && call.turn > 0) {
        // The tasks also look unready when a rival has just taken them in.
        if ((await ledger.tables.call(id))?.turn === call.turn) return planOf(call);
        continue;
      }
      if (starts > MOST_STARTS) {
        await stop(ledger, id, new GraphError("node-failed", DEADLY));
        continue;
      }
      const next = await turn(host, call, ready, signal).catch((error: GraphError) => {
        if (isOutage(error)) throw error;
        return ledger.commit(call, { ...call.data, error: ledger.saveError(error) }, {});
      });
      if (next && (next.ended || next.data.error === undefined)) return planOf(next);
    }
  }
}

async function readyIn({ tables }: Ledger, { id, data }: Call): Promise<Ready> {
  const ready: Ready = new Map();
  for (const stand of data.stands.filter(({ from, to }) => from < to)) {
    const statuses = await tables.statuses(id, stand);
    const isOver = statuses.length > 0 && statuses.every((status) => status === "finished" || status === "failed");
    if (isOver || statuses.includes("failed")) ready.set(stand, isOver);
  }
  return ready;
}

async function turn(host: Host, call: Call, ready: Ready, signal: AbortSignal): Promise<Call | undefined> {
  const { ledger } = host;
  const data = { ...call.data };
  const setting = await Setting.of(host, data);
  const { graph, codec } = setting;
  const { loaded, draft, writer } = await ledger.head(call);

  let document = loaded.document as Document;
  const failures = new Map<Stand, GraphError>();
  for (const stand of ready.keys()) {
    const gathered = await gather(ledger, call.id, stand, document);
    const { error, refusal, hasWorked } = gathered.outcome;
    document = gathered.document;
    if (error !== undefined) failures.set(stand, ledger.loadError(error));
    data.refusal ??= refusal;
    data.hasWorked ||= hasWorked;
  }
  // The client has fitted the thread to its graph, and this one has the same shape.
  const frame = decodeFrame(document.frame, codec);
  const spread = new Spread(graph, data.tasks);
  for (const old of data.stands) {
    const inner = frameAt(frame, old.path);
    const stand = ready.get(old) ? { ...old, from: old.to } : old;
    spread.steps.set(inner, { stand, tasks: inner.tasks, failure: failures.get(old) });
  }

  const journal = new Journal(setting.thread, frame, writer, codec, false);
  journal.adapt = spread.adapt;
  if (data.refusal !== undefined) journal.replay.refusal = ledger.loadError(data.refusal);
  const events: SavedEvent[] = [];
  const root = new Execution(
    spread.adapt(graph.machine),
    frame,
    setting.shared(journal, null, (one) => events.push(one)),
  );
  journal.started(root);
  const from: Sitting["from"] = async () =>
    data.from === undefined ? undefined : ledger.parts.logOf(data.thread).load(data.from);
  const sitting: Sitting = { frame, journal, writer, isIdle: false, from };

  let isVoid = false;
  const giveUp = (): void => {
    isVoid = true;
    root.stop(aborted());
  };
  const unwatch = host.watch.add({ call: call.id, turn: call.turn }, giveUp);
  signal.addEventListener("abort", giveUp);
  let steps: Step[] = [];
  try {
    try {
      let isParked = false;
      await setting.around(root, () => Promise.race([execute(root), spread.parked.then(() => void (isParked = true))]));
      if (isParked) {
        await park(sitting);
        steps = spread.within(frame);
      }
    } catch (error) {
      // Tasks that an earlier turn has sent out may be running, and what they save is gathered when the call is stopped.
      steps = spread.within(frame).filter(({ places, stand }) => !places && stand.from < stand.to);
      journal.hasWorked ||= data.hasWorked === true || steps.length > 0;
      await closeFailed(sitting, error);
    }
    if (steps.length === 0) await closeRested(sitting);
  } catch (error) {
    if (isOutage(error)) throw error;
    data.error = ledger.saveError(error);
    // A state that cannot be saved leaves the thread at its last row, which lacks the results that this turn has taken in.
    if ((writer.head!.document as Document).frame === (loaded.document as Document).frame)
      await writer.write("rest", failed(document, error as GraphError), true);
  } finally {
    unwatch();
    signal.removeEventListener("abort", giveUp);
  }
  if (isVoid) return undefined;

  data.hasWorked ||= journal.hasWorked;
  return ledger.commit(
    call,
    { ...data, stands: steps.map(({ stand }) => stand), tasks: spread.count },
    {
      rows: draft.rows,
      added: await tasksOf(ledger, call.id, steps, writer.head!.document as Document),
      events: await sealEvents(ledger, call.id, events),
      ended: steps.length === 0,
    },
  );
}

/** Saves what has changed since the last row, and leaves the run pending. */
async function park({ journal, writer }: Sitting): Promise<void> {
  if (!same(writer.head!.document, journal.document("pending"))) await journal.saveProgress();
  await journal.close(undefined);
}

/** The first row of each new task. It holds the task alone, so a fan-out takes room in proportion to its payloads. */
async function tasksOf(ledger: Ledger, call: string, steps: Step[], document: Document): Promise<Change["added"]> {
  const added: Change["added"][number][] = [];
  for (const { stand, places = [] } of steps) {
    const { layout, step, tasks, seed } = frameAt(document.frame, stand.path);
    for (const [index, place] of places.entries()) {
      const frame = {
        layout,
        step,
        state: [],
        counts: [],
        exits: [],
        triggers: [],
        tasks: [tasks[place]!],
        ...(seed && { seed }),
      };
      const [task, draft] = [stand.from + index, new Draft()];
      const first: Json = { status: "pending", frame } satisfies Document;
      await new Writer(ledger.logOf(call, task), draft, undefined, 0).write("progress", first, false);
      added.push({ task, place, data: draft.rows[0]!.data });
    }
  }
  return added;
}
