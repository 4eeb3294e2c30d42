// Runs one task of a step, with its retries and all that it calls, and saves it in a log of its own.
import { GraphError } from "../../dsl/errors.js";
import { Execution } from "../../engine/execution.js";
import { nested } from "../../engine/features/subgraph.js";
import { frameAt } from "../../engine/features/transition.js";
import type { Frame } from "../../engine/frame.js";
import { execute } from "../../engine/loop.js";
import { runTask } from "../../engine/task.js";
import { statusOf } from "../../runs/records.js";
import { isOutage } from "../../storage/postgres/database.js";
import { wake } from "../../threads/answers.js";
import { decodeFrame, type Document } from "../../threads/document.js";
import { Journal } from "../../threads/journal.js";
import { within } from "../../engine/timers.js";
import { Writer } from "../../threads/writer.js";
import type { SavedEvent } from "../../runs/saved-events.js";
import { MOST_STARTS } from "./heartbeat.js";
import { announce, inEnvironment, type Host, type Environment } from "./host.js";
import type { TaskRequest } from "./protocol.js";
import type { TemporalRun, TaskResult } from "./records.js";
import { stop } from "./stop.js";
import { TaskLease, taken } from "./task-lease.js";

const SIGN_OF_LIFE_MS = 500;
const LOST = `has lost its worker or the database ${MOST_STARTS} times`;

/** A task that has paused is `finished` too. With `had-`, another attempt has ended it. `unknown` is about its call. */
export type TaskEnd = "finished" | "failed" | "had-finished" | "had-failed" | "unwanted" | "unknown";

/** `issued` is when Temporal scheduled this attempt. Throws if the task is still to be done, so that it is handed out again. */
export async function perform(host: Host, request: TaskRequest, issued: number, signal: AbortSignal): Promise<TaskEnd> {
  const { records } = host;
  const { storage: tables } = records;
  const { call: id, task } = request;
  // The call is read first: if the task is open after that, the checkpoint that was read has its step.
  const call = await records.read(id);
  if (!call) return "unknown";
  if (statusOf(call) !== "running") return "unwanted";
  const lease = new TaskLease(records, id, task, signal);
  const starts = await tables.take(id, task, lease.owner, issued);
  let failure: unknown = new Error("The task was given up before it had finished");
  if (starts !== undefined) {
    let fault: GraphError | undefined;
    try {
      // The start that was to fail the node is lost too, so the fault lies before it: in the context, or in loading.
      if (starts > MOST_STARTS + 1) throw new GraphError("node-failed", `A task ${LOST}, also before its node began`);
      const ending = await inEnvironment(host, call, (environment) =>
        run(host, environment, call, request, lease, starts, signal),
      );
      if (ending) return ending;
    } catch (error) {
      failure = error;
      if (!lease.broken && !isOutage(error)) fault = error as GraphError;
    }
    // A node whose result the database keeps refusing must not run for ever.
    await tables.giveBack(id, task, lease.owner, lease.broken !== undefined);
    if (fault) await stop(records, id, fault);
  }
  const [status] = await tables.statuses(id, { from: task, to: task + 1 });
  if (status === "open") throw lease.broken ?? failure;
  return status === "finished" || status === "failed" ? `had-${status}` : "unwanted";
}

/** Gives nothing if the task was called off. */
async function run(
  host: Host,
  environment: Environment,
  call: TemporalRun,
  { task: number, slots }: TaskRequest,
  lease: TaskLease,
  starts: number,
  signal: AbortSignal,
): Promise<TaskEnd | undefined> {
  const { records } = host;
  const { codec } = environment;
  const [saved] = await records.storage.tasks(call.id, { from: number, to: number + 1 });
  if (!saved) return "unwanted";
  const log = records.logOf(call.id, number, saved.rows);
  const loaded = (await log.load())!;
  const writer = new Writer(log, lease, loaded, loaded.seq);
  const own = decodeFrame((loaded.document as Document).frame, codec);
  if (loaded.seq > 1) revive(own, environment);
  const task = own.tasks[0]!;
  const { path } = call.data.stands.find(({ from, to }) => from <= number && number < to)!;
  // An `each` node sees only its payload, so a fan-out never reads the state.
  const around = task.sent ? [] : await framesAround(host, call, path, environment);
  const frameOf = (depth: number): Frame => ({ ...own, state: {}, ...around[depth] });

  const journal = new Journal(environment.thread, own, writer, codec, false);
  const last: SavedEvent[] = [];
  const shared = environment.callOf(journal, slots, (event) => {
    if (event.type === "update" && event.path.length === path.length) last.push(event);
    else lease.emit(event.type === "token" ? numbered(event, number) : event);
  });
  // The graphs around the task do not run here. They say which fields its events may show, and hold it to their rules.
  const execution = path.reduce(
    (outer, node, depth) => nested(outer, node, outer.machine.subgraphs![node]!, frameOf(depth + 1)),
    new Execution(environment.graph.machine, frameOf(0), shared),
  );
  announce(execution);

  let isCalledOff = false;
  const callOff = (error: GraphError): void => {
    isCalledOff ||= !execution.stopped;
    execution.stop(error, error.code === "aborted" ? (error.cause ?? error) : error);
  };
  const leave = (): void => callOff(new GraphError("aborted", "The worker has given this task up"));
  lease.onLost = callOff;
  signal.addEventListener("abort", leave);
  if (signal.aborted) leave();
  const unwatch = host.watch.add(lease, () => void reasonFor(host, call.id).then(callOff));
  const outcome: TaskResult = {};
  try {
    if (starts > MOST_STARTS && task.status === "pending") throw execution.error("node-failed", task.node, LOST);
    await environment.around(execution, () => execute(execution, runOrReport));
    journal.check(execution, task);
  } catch (error) {
    execution.stop(error as GraphError);
    outcome.error = records.saveError(error);
  }
  try {
    await journal.close(undefined);
    if (isCalledOff) await saveLateOnces(journal, lease, signal);
  } finally {
    unwatch();
    signal.removeEventListener("abort", leave);
  }
  // All that is worth keeping of it has been saved, so whoever takes it next goes on from there.
  if (isCalledOff && task.status !== "done") return undefined;
  if (isCalledOff) outcome.error = undefined;

  let document = writer.head!.document;
  try {
    document = journal.document("pending");
  } catch (error) {
    outcome.error ??= records.saveError(error);
  }
  const { refusal } = journal.replay;
  await lease.ending(
    { ...outcome, refusal: refusal && records.saveError(refusal), hasWorked: journal.hasWorked || starts > 1 },
    outcome.error === undefined ? last : [],
  );
  await writer.write("rest", document, false);
  return outcome.error === undefined ? "finished" : "failed";
}

/** Saves each `run.once` that is still under way. Whoever stops the call waits for as long as the task keeps writing. */
async function saveLateOnces(journal: Journal, lease: TaskLease, signal: AbortSignal): Promise<void> {
  const lingering = signal.aborted ? undefined : journal.linger();
  if (!lingering) return;
  let isOver = false;
  void lingering.then(() => (isOver = true));
  while (!isOver && !signal.aborted) {
    await lease.write([]);
    await within(SIGN_OF_LIFE_MS, lingering);
  }
}

async function runOrReport(execution: Execution): Promise<void> {
  const task = execution.frame.tasks[0]!;
  if (task.status === "pending") return runTask(execution, task);
  // A task may have been saved as done by a worker that was lost before it could tell the stream.
  await Promise.all(execution.call.observers.map(async (one) => one.finished?.(execution, task)));
}

/** Takes a task up where a lost worker has left it. Nobody has said to go on, so a breakpoint inside it holds again. */
function revive(own: Frame, { codec }: Environment): void {
  const unhold = (frame: Frame): void => {
    frame.held = undefined;
    for (const child of frame.tasks.flatMap(({ children }) => children ?? [])) unhold(child);
  };
  wake(own, new Map(), codec);
  unhold(own);
}

/** What a task needs of the frames from the outermost to its own: the last state, and all that rules look at. */
async function framesAround(
  { records }: Host,
  call: TemporalRun,
  path: readonly string[],
  { codec, graph }: Environment,
): Promise<Partial<Frame>[]> {
  const { frame } = (await records.head(call)).loaded.document as Document;
  return Array.from({ length: path.length + 1 }, (_, depth) => {
    if (depth < path.length && !graph.machine.rules) return {};
    const saved = frameAt(frame, path.slice(0, depth));
    const { state, updates, rules, step } = decodeFrame({ ...saved, exits: [], triggers: [], tasks: [] }, codec);
    return rules ? { state, rules, step, ...(updates && { updates }) } : { state };
  });
}

/** What a task that is no longer wanted is stopped with. */
async function reasonFor({ records }: Host, id: string): Promise<GraphError> {
  const error = (await records.read(id).catch(() => undefined))?.data.error;
  return error === undefined ? taken() : records.loadError(error);
}

/** Each activity counts its tasks from 1, and `task` must tell apart those of the whole call. */
function numbered(event: SavedEvent, number: number): SavedEvent {
  const details = event.details as { task: string };
  return { ...event, details: { ...details, task: `${number}.${details.task}` } };
}
