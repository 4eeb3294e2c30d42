// Runs one task of a step, with its retries and all that it calls, and saves it in a log of its own.
import { Execution } from "../../engine/execution.js";
import type { Frame } from "../../engine/frame.js";
import { GraphError } from "../../dsl/errors.js";
import { performTask } from "../../engine/features/parallel.js";
import { nested } from "../../engine/features/subgraph.js";
import { isOutage } from "../../storage/postgres/database.js";
import { wake } from "../../threads/answers.js";
import { decodeFrame, type Document } from "../../threads/document.js";
import { Journal } from "../../threads/journal.js";
import { within } from "../../threads/timers.js";
import { Writer } from "../../threads/writer.js";
import { Claim, taken } from "./claim.js";
import type { SavedEvent } from "./events.js";
import { frameAt } from "./gather.js";
import { Setting, type Host } from "./host.js";
import type { Call, Outcome } from "./ledger.js";
import type { Order } from "./protocol.js";
import { stop } from "./stop.js";
import { MOST_STARTS } from "./tally.js";

const SIGN_OF_LIFE_MS = 500;
const LOST = `has lost its worker or the database ${MOST_STARTS} times`;

/** A task that has paused is `finished` too. With `had-`, another attempt has ended it. `unknown` is about its call. */
export type Ending = "finished" | "failed" | "had-finished" | "had-failed" | "unwanted" | "unknown";

/** `issued` is when Temporal scheduled this attempt. Throws if the task is still to be done, so that it is handed out again. */
export async function perform(host: Host, order: Order, issued: number, signal: AbortSignal): Promise<Ending> {
  const { ledger } = host;
  const { tables } = ledger;
  const { call: id, task } = order;
  // The call is read first: if the task is open after that, the checkpoint that was read has its step.
  const call = await ledger.read(id);
  if (!call) return "unknown";
  if (call.ended || !call.held || call.data.error !== undefined) return "unwanted";
  const claim = new Claim(ledger, id, task, signal);
  const starts = await tables.take(id, task, claim.owner, issued);
  let failure: unknown = new Error("The task was given up before it had finished");
  if (starts !== undefined) {
    let fault: GraphError | undefined;
    try {
      // The start that was to fail the node is lost too, so the fault lies before it: in the context, or in loading.
      if (starts > MOST_STARTS + 1) throw new GraphError("node-failed", `A task ${LOST}, also before its node began`);
      const ending = await run(host, call, order, claim, starts, signal);
      if (ending) return ending;
    } catch (error) {
      failure = error;
      if (!claim.broken && !isOutage(error)) fault = error as GraphError;
    }
    // A node whose result the database keeps refusing must not run for ever.
    await tables.giveBack(id, task, claim.owner, claim.broken !== undefined);
    if (fault) await stop(ledger, id, fault);
  }
  const [status] = await tables.statuses(id, { from: task, to: task + 1 });
  if (status === "open") throw claim.broken ?? failure;
  return status === "finished" || status === "failed" ? `had-${status}` : "unwanted";
}

/** Gives nothing if the task was called off. */
async function run(
  host: Host,
  call: Call,
  { task: number, slots }: Order,
  claim: Claim,
  starts: number,
  signal: AbortSignal,
): Promise<Ending | undefined> {
  const { ledger } = host;
  const setting = await Setting.of(host, call.data);
  const { codec } = setting;
  const [saved] = await ledger.tables.tasks(call.id, { from: number, to: number + 1 });
  if (!saved) return "unwanted";
  const log = ledger.logOf(call.id, number, saved.rows);
  const loaded = (await log.load())!;
  const writer = new Writer(log, claim, loaded, loaded.seq);
  const own = decodeFrame((loaded.document as Document).frame, codec);
  if (loaded.seq > 1) revive(own, setting);
  const task = own.tasks[0]!;
  const { path } = call.data.stands.find(({ from, to }) => from <= number && number < to)!;
  // An `each` node sees only its payload, so a fan-out never reads the state.
  const state = task.sent ? {} : await stateAt(host, call, path, setting);

  const journal = new Journal(setting.thread, own, writer, codec, false);
  const last: SavedEvent[] = [];
  const shared = setting.shared(journal, slots, (event, from) => {
    if (from === execution && event.type === "update") last.push(event);
    else claim.tell(event.type === "token" ? numbered(event, number) : event);
  });
  // The graphs around the task do not run here. They say which fields its events may show.
  const execution = path.reduce(
    (outer, node) => nested(outer, node, outer.machine.subgraphs![node]!, outer.frame),
    new Execution(setting.graph.machine, { ...own, state }, shared),
  );
  journal.started(execution);

  let isCalledOff = false;
  const callOff = (error: GraphError): void => {
    isCalledOff ||= !execution.stopped;
    execution.stop(error, error.code === "aborted" ? (error.cause ?? error) : error);
  };
  const leave = (): void => callOff(new GraphError("aborted", "The worker has given this task up"));
  claim.onLost = callOff;
  signal.addEventListener("abort", leave);
  if (signal.aborted) leave();
  const unwatch = host.watch.add(claim, () => void reasonFor(host, call.id).then(callOff));
  const outcome: Outcome = {};
  try {
    if (starts > MOST_STARTS && task.status === "pending") throw execution.error("node-failed", task.node, LOST);
    await setting.around(execution, () => untilStopped(execution));
    journal.check(execution, task);
  } catch (error) {
    execution.stop(error as GraphError);
    outcome.error = ledger.saveError(error);
  }
  try {
    await journal.close(undefined);
    if (isCalledOff) await seeOut(journal, claim, signal);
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
    outcome.error ??= ledger.saveError(error);
  }
  const { refusal } = journal.replay;
  await claim.ending(
    { ...outcome, refusal: refusal && ledger.saveError(refusal), hasWorked: journal.hasWorked || starts > 1 },
    outcome.error === undefined ? last : [],
  );
  await writer.write("rest", document, false);
  return outcome.error === undefined ? "finished" : "failed";
}

/** Saves each `run.once` that is still under way. Whoever stops the call waits for as long as the task keeps writing. */
async function seeOut(journal: Journal, claim: Claim, signal: AbortSignal): Promise<void> {
  const lingering = signal.aborted ? undefined : journal.linger();
  if (!lingering) return;
  let isOver = false;
  void lingering.then(() => (isOver = true));
  while (!isOver && !signal.aborted) {
    await claim.write([]);
    await within(SIGN_OF_LIFE_MS, lingering);
  }
}

/** As in the loop, a stop does not wait for the node. */
function untilStopped(execution: Execution): Promise<void> {
  return new Promise((resolve, reject) => {
    if (execution.stopped) throw execution.stopped;
    execution.onStop = reject;
    const task = execution.frame.tasks[0]!;
    // A task may have been saved as done by a worker that was lost before it could tell the stream.
    const told = (): Promise<unknown> =>
      Promise.all(execution.call.observers.map(async (one) => one.finished?.(execution, task)));
    (task.status === "pending" ? performTask(execution, task) : told()).then(() => resolve(), reject);
  });
}

/** Takes a task up where a lost worker has left it. Nobody has said to go on, so a breakpoint inside it holds again. */
function revive(own: Frame, { codec }: Setting): void {
  const unhold = (frame: Frame): void => {
    frame.held = undefined;
    for (const child of frame.tasks.flatMap(({ children }) => children ?? [])) unhold(child);
  };
  wake(own, new Map(), codec);
  unhold(own);
}

async function stateAt(
  { ledger }: Host,
  call: Call,
  path: readonly string[],
  { codec }: Setting,
): Promise<Frame["state"]> {
  const { frame } = (await ledger.head(call)).loaded.document as Document;
  return Object.fromEntries(frameAt(frame, path).state.map(([field, json]) => [field, codec.decode(json)]));
}

/** What a task that is no longer wanted is stopped with. */
async function reasonFor({ ledger }: Host, id: string): Promise<GraphError> {
  const error = (await ledger.read(id).catch(() => undefined))?.data.error;
  return error === undefined ? taken() : ledger.loadError(error);
}

/** Each activity counts its tasks from 1, and `task` must tell apart those of the whole call. */
function numbered(event: SavedEvent, number: number): SavedEvent {
  const details = event.details as { task: string };
  return { ...event, details: { ...details, task: `${number}.${details.task}` } };
}
