// One turn of a call: takes in the results that have come, and has the engine say which tasks are next.
// Nothing is written on the way. The whole turn is committed at its end, or not at all if another has got there first.
import { GraphError } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import { Execution } from "../../engine/execution.js";
import { frameAt, transition, type StartedStep } from "../../engine/features/transition.js";
import { isOver } from "../../runs/records.js";
import { same } from "../../saving/patch.js";
import { isOutage } from "../../storage/postgres/database.js";
import type { AddedTask } from "../../storage/postgres/runs.js";
import { closeFailed, closeCall, type OpenCall } from "../../threads/closing.js";
import { decodeFrame, failed, type Document } from "../../threads/document.js";
import { Journal } from "../../threads/journal.js";
import { Writer } from "../../threads/writer.js";
import type { SavedEvent } from "../../runs/saved-events.js";
import { gather } from "./gather.js";
import { MOST_STARTS } from "./heartbeat.js";
import { announce, inEnvironment, type Environment, type Host } from "./host.js";
import { CallLedger } from "./ledger.js";
import type { Plan } from "./protocol.js";
import { RowBuffer, planOf, type TemporalRun, type TemporalRecords, type NumberedStep } from "./records.js";
import { rowEvent } from "./row-event.js";
import { stop } from "./stop.js";

/** The steps that can go on, each with whether all its tasks are over. One with a failure does not wait for that. */
type Ready = Map<NumberedStep, boolean>;

const LOST_WORKERS =
  `A router, a reducer or the worker's context has lost its worker ${MOST_STARTS} times, as by ending the process, ` +
  "using up its memory or blocking it; once that is mended, go on with invoke(null)";

/** `starts` counts this attempt, and those before it that have lost their worker. */
export async function advance(host: Host, id: string, starts: number, signal: AbortSignal): Promise<Plan> {
  const { records } = host;
  for (;;) {
    signal.throwIfAborted();
    const call = await records.read(id);
    if (!call) return { verdict: "unknown" };
    if (isOver(call)) return planOf(call);
    if (call.data.error !== undefined) await stop(records, id, undefined);
    else {
      const ready = await readyIn(records, call);
      if (ready.size === 0 && call.turn > 0) {
        // The tasks also look unready when a rival has just taken them in.
        if ((await records.storage.read(id))?.turn === call.turn) return planOf(call);
        continue;
      }
      if (starts > MOST_STARTS) {
        await stop(records, id, new GraphError("node-failed", LOST_WORKERS));
        continue;
      }
      const next = await inEnvironment(host, call, (environment) => turn(host, environment, call, ready, signal)).catch(
        (error: GraphError) => {
          if (isOutage(error)) throw error;
          return records.commit(call, { ...call.data, error: records.saveError(error) }, {});
        },
      );
      if (next && (next.ended || next.data.error === undefined)) return planOf(next);
    }
  }
}

async function readyIn({ storage: tables }: TemporalRecords, { id, data }: TemporalRun): Promise<Ready> {
  const ready: Ready = new Map();
  for (const step of data.stands.filter(({ from, to }) => from < to)) {
    const statuses = await tables.statuses(id, step);
    const areOver = statuses.length > 0 && statuses.every((status) => status === "finished" || status === "failed");
    if (areOver || statuses.includes("failed")) ready.set(step, areOver);
  }
  return ready;
}

async function turn(
  host: Host,
  environment: Environment,
  call: TemporalRun,
  ready: Ready,
  signal: AbortSignal,
): Promise<TemporalRun | undefined> {
  const { records } = host;
  const data = { ...call.data };
  const { graph, codec, queue } = environment;
  const { loaded, buffer, writer } = await records.head(call);
  if (queue) {
    data.metering ??= {};
    writer.ledger = queue.ledger;
    await new CallLedger(records, call).reopen();
  }

  let document = loaded.document as Document;
  const failures = new Map<NumberedStep["path"], GraphError>();
  for (const step of ready.keys()) {
    const gathered = await gather(records, call.id, step, document);
    const { error, refusal, hasWorked } = gathered.outcome;
    document = gathered.document;
    if (error !== undefined) failures.set(step.path, records.loadError(error));
    data.refusal ??= refusal;
    data.hasWorked ||= hasWorked;
  }
  // The client has fitted the thread to its graph, and this one has the same shape.
  const frame = decodeFrame(document.frame, codec);
  const journal = new Journal(environment.thread, frame, writer, codec, false);
  if (data.refusal !== undefined) journal.replay.refusal = records.loadError(data.refusal);
  const events: SavedEvent[] = [];
  const shared = environment.callOf(journal, null, (event) => events.push(event));
  if (data.caller !== undefined) writer.onRow = ({ seq, kind }) => kind !== "progress" && events.push(rowEvent(seq));
  const root = new Execution(graph.machine, frame, shared);
  announce(root);
  const from: OpenCall["from"] = async () =>
    data.from === undefined ? undefined : records.parts.logOf(data.thread).load(data.from);
  const openCall: OpenCall = { frame, journal, writer, isIdle: false, from };

  let isVoid = false;
  const giveUp = (): void => {
    isVoid = true;
    root.stop(aborted());
  };
  const unwatch = host.watch.add({ call: call.id, turn: call.turn }, giveUp);
  signal.addEventListener("abort", giveUp);
  const failureOf = ({ path, from, to }: NumberedStep, execution: Execution): GraphError | undefined => {
    const lost = execution.frame.tasks.find(({ status, node }) => status === "pending" && !graph.splits(path, node));
    if (failures.has(path) || from < to || !lost) return failures.get(path);
    return execution.error("storage", lost.node, "has no result in the database; go on with invoke(null)");
  };
  let open = data.stands.map((step) => (ready.get(step) ? { ...step, from: step.to } : step));
  let started: StartedStep[] = [];
  try {
    try {
      await environment.around(root, async () => {
        const next = await transition(root, open, { splits: graph.splits, failureOf });
        [open, started] = [next.kept, next.started];
        if (next.failure) throw next.failure.error;
      });
      if (open.length + started.length > 0) await savePending(openCall);
    } catch (error) {
      // Tasks that an earlier turn has sent out may be running, and what they save is gathered when the call is stopped.
      [open, started] = [open.filter(({ from, to }) => from < to), []];
      journal.hasWorked ||= data.hasWorked === true || open.length > 0;
      await closeFailed(openCall, error);
    }
    if (open.length + started.length === 0) await closeCall(openCall);
  } catch (error) {
    if (isOutage(error)) throw error;
    data.error = records.saveError(error);
    // A state that cannot be saved leaves the thread at its last row, which lacks the results that this turn has taken in.
    if ((writer.head!.document as Document).frame === (loaded.document as Document).frame)
      await writer.write("rest", failed(document, error as GraphError), true);
  } finally {
    unwatch();
    signal.removeEventListener("abort", giveUp);
  }
  if (isVoid) return undefined;

  data.hasWorked ||= journal.hasWorked;
  const numbered = started.map(({ step, places }) => ({
    ...step,
    from: data.tasks,
    to: (data.tasks += places.length),
  }));
  const stands = [...open, ...numbered];
  if (data.metering && stands.length === 0) await saveLastUsage(new CallLedger(records, call), writer);
  const added = await tasksOf(records, call, started, writer.head!.document as Document);
  return records.commit(call, { ...data, stands }, { rows: buffer.rows, added, events, ended: stands.length === 0 });
}

/** A router of this turn, or a task that it leaves behind, may have called a model since the turn began. */
async function saveLastUsage(shared: CallLedger, writer: Writer): Promise<void> {
  writer.ledger = await shared.close();
  const last = writer.head!.document as Document;
  if (!same(last.usage, writer.ledger)) await writer.write("rest", last, true);
}

/** Saves what has changed since the last row, and leaves the run pending. */
async function savePending({ journal, writer }: OpenCall): Promise<void> {
  const { usage: _usage, ...last } = writer.head!.document as Document;
  if (!same(last, journal.document("pending"))) await journal.saveProgress();
  await journal.close(undefined);
}

/** The first row of each new task. It holds the task alone, so a fan-out takes room in proportion to its payloads. */
async function tasksOf(
  records: TemporalRecords,
  call: TemporalRun,
  started: StartedStep[],
  document: Document,
): Promise<AddedTask[]> {
  const added: AddedTask[] = [];
  for (const { execution, places } of started) {
    const { layout, step, tasks, seed, usage, runs } = frameAt(document.frame, execution.path);
    const empty = { layout, step, state: [], counts: [], exits: [], triggers: [] };
    const shared = { ...(seed && { seed }), ...(usage && { usage }), ...(runs && { runs }) };
    for (const place of places) {
      const [task, buffer] = [call.data.tasks + added.length, new RowBuffer()];
      const first: Document = { status: "pending", frame: { ...empty, tasks: [tasks[place]!], ...shared } };
      await new Writer(records.logOf(call.id, task), buffer, undefined, 0).write("progress", first, false);
      added.push({ task, place, data: buffer.rows[0]!.data });
    }
  }
  return added;
}
