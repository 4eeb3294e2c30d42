// Begins a call in the client, as a call in process begins, and hands its thread to a workflow.
import { isResume, type Resume } from "../../dsl/commands.js";
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import { randomId } from "../../engine/attempt.js";
import type { Frame } from "../../engine/frame.js";
import { checkInput } from "../../engine/input.js";
import type { Values } from "../../engine/machine.js";
import { newRun } from "../../runs/records.js";
import { stored } from "../../saving/storage.js";
import type { Options } from "../../threads/graph.js";
import { busy } from "../../threads/lease.js";
import { METERED, SERVED, type LoadedGraph } from "./graphs.js";
import { RowBuffer, type TemporalRun, type TemporalRunData, type TemporalRecords } from "./records.js";
import { killed, stop } from "./stop.js";
import type { Workflows } from "./workflows.js";

export interface Remote {
  records: TemporalRecords;
  workflows: Workflows;
  /** Aborts when the client is closed. */
  closed: AbortSignal;
}

/** Gives the call, or the frame if there is nothing to run. */
export async function launch(
  remote: Remote,
  graph: LoadedGraph,
  input: unknown,
  isStreamed: boolean,
  isLeft: () => boolean,
): Promise<TemporalRun | Frame> {
  const { records, workflows } = remote;
  const { machine, preset: options } = graph;
  const goesOn = input === null || isResume(input);
  if (goesOn && options.thread === undefined)
    throw new GraphError("invalid-resume", "There is nothing to go on with, since this call has no thread");
  const given = goesOn ? input : await checkInput(machine, input);
  if (isLeft()) throw aborted(options.signal?.reason);

  const id = randomId();
  const thread = options.thread ?? `graphc-${id}`;
  const begun = await beginCall(remote, graph, given, { id, thread, isStreamed });
  if (!("id" in begun)) return begun;
  try {
    await workflows.start(begun);
  } catch (error) {
    await stop(records, id, error as GraphError);
    if (begun.data.isBorrowed) await records.checkpointer.deleteThread(thread);
    throw error;
  }
  // The run is under way whatever happens here, and its first turn pins the lease too.
  await records.storage.pin(id, records.parts.logOf(thread).name).catch(() => {});
  return begun;
}

type NewCall = Pick<TemporalRunData, "thread" | "isStreamed" | "caller"> & { id: string };

/** Saves the start of a call, which holds its thread and has no workflow yet. Its input has passed its checks. */
export async function beginCall(
  remote: Remote,
  graph: LoadedGraph,
  input: Values | Resume | null,
  call: NewCall,
): Promise<TemporalRun | Frame> {
  const { records, workflows } = remote;
  const { storage, logOf } = records.parts;
  const { name } = logOf(call.thread);
  if (graph.isMetered) await records.ledgers.prepare();
  let begun: TemporalRun | Frame | undefined;
  try {
    await claim(remote, call.thread, call.id);
    return (begun = await begin(records, graph, input, call, workflows.namespace));
  } finally {
    // If this fails too, the lease lapses.
    if (!begun || !("id" in begun)) await storage.release(name, call.id).catch(() => {});
  }
}

/** Readies a call that holds its thread for a client that has not begun it. */
export async function adopt({ records, workflows }: Remote, call: TemporalRun): Promise<void> {
  const { thread, namespace } = call.data;
  if (!workflows.isHome(call)) {
    const problem = `The run on the thread ${show(thread)} is in the namespace ${show(namespace)}`;
    throw invalidInput(`${problem}, and this client in ${show(workflows.namespace)}`);
  }
  // A second workflow would do the work of a first that was terminated, and that Temporal has since deleted.
  if (await records.mayHaveStarted(call)) return;
  // Its client may have died before it could start the workflow.
  await workflows.start(call);
  await records.storage.pin(call.id, records.parts.logOf(thread).name).catch(() => {});
}

/** A workflow that someone has terminated has left its thread held, and is cleared away here. */
async function claim({ records, workflows }: Remote, thread: string, id: string): Promise<void> {
  const { storage, logOf, leaseMs } = records.parts;
  const attempt = (): Promise<boolean> =>
    stored(`claim the thread ${show(thread)}`, () => storage.claim(logOf(thread).name, id, leaseMs));
  if (await attempt()) return;
  const holder = await records.readLast(thread);
  if (!holder?.held) throw busy(thread);
  if (!(await workflows.isOver(holder, await records.mayHaveStarted(holder))))
    throw new GraphError(
      "thread-busy",
      `A run on Temporal is using the thread ${show(thread)}; attach() waits for it, and cancel() ends it`,
    );
  await stop(records, holder.id, killed());
  if (!(await attempt())) throw busy(thread);
}

async function begin(
  records: TemporalRecords,
  { machine, shape, isMetered, preset: options }: LoadedGraph,
  input: Values | Resume | null,
  { id, thread, isStreamed, caller }: NewCall,
  namespace: string,
): Promise<TemporalRun | Frame> {
  const { storage, logOf, leaseMs } = records.parts;
  const buffer = new RowBuffer();
  const openCall = await records.checkpointer["~open"](machine, { ...options, thread }).begin(buffer, input);
  if (openCall.isIdle) {
    const write = (): Promise<boolean> => storage.write(logOf(thread).name, id, leaseMs, buffer.rows);
    if (!(await stored(`save the thread ${show(thread)}`, write))) throw busy(thread);
    return openCall.frame;
  }
  if (buffer.rows.length === 0) await openCall.journal.saveProgress();
  const data: TemporalRunData = {
    graph: machine.name,
    shape: shape + ((options.budget ?? options.onUsage ?? machine.budget) ? METERED : "") + (caller ? SERVED : ""),
    ...(caller !== undefined && { caller, first: buffer.rows.at(-1)!.seq }),
    thread,
    namespace,
    isBorrowed: options.thread === undefined,
    isStreamed,
    ...settingsOf(options),
    ...(isMetered && { metering: meteringOf(options) }),
    from: (await openCall.from())?.seq,
    stands: [],
    tasks: 0,
  };
  const call = await records.commit(newRun(id, data), data, { rows: buffer.rows });
  if (!call) throw busy(thread);
  return call;
}

/** JSON has no `Infinity`. */
function settingsOf(options: Options): Pick<TemporalRunData, "concurrency" | "limits" | "pauseBefore"> {
  const { concurrency, limits, pauseBefore } = options;
  return {
    concurrency: Number.isFinite(concurrency) ? concurrency! : null,
    limits: Object.entries(limits ?? {}).filter((entry): entry is [string, number] => Number.isFinite(entry[1])),
    pauseBefore: pauseBefore ? [...pauseBefore] : undefined,
  };
}

function meteringOf({ budget, prices, onUsage }: Options): NonNullable<TemporalRunData["metering"]> {
  const finite = budget && Object.fromEntries(Object.entries(budget).filter(([, value]) => value !== Infinity));
  return { budget: finite, prices, isReported: onUsage !== undefined };
}
