// One start of a queued run: from the claim of its thread to the record of how it ended.
import { GraphError, messageOf } from "../../dsl/errors.js";
import { EventLog } from "../../runs/event-log.js";
import { batchAddress, type Batch, type LoggedEvent } from "../../runs/events.js";
import { infoOf, sealOutcome, type Outcome, type RunInfo } from "../../runs/info.js";
import type { Hold, QueueRow, RunQueue } from "../../runs/queue.js";
import { Recorder, type RecorderListener } from "../../runs/recorder.js";
import { unescapeName } from "../../saving/names.js";
import { stored } from "../../saving/storage.js";
import type { CheckpointerParts } from "../../threads/checkpointer.js";
import { Lease, type LeaseStorage } from "../../threads/lease.js";
import type { Log } from "../../threads/log.js";
import { refuseCutAfterAnswer } from "./answered.js";
import type { HostedGraph } from "./graphs.js";
import { loadRequest, type RunRequest, type User } from "./request.js";

/** Why a start is cut short. After `drain` or `lost`, another takes the run up. */
export type Halt = "stop" | "drain" | "lost";

export interface Job {
  run: QueueRow;
  graph: HostedGraph;
  log: Log;
  lease: Lease;
  recorder: Recorder;
  events: EventLog;
  /** Its reason is a `Halt`. */
  signal: AbortSignal;
  /** Set if the run is to be given up. */
  crashed: GraphError | undefined;
  request(): Promise<RunRequest>;
  /** The events of earlier starts, the latest first. */
  earlierEvents(): AsyncGenerator<LoggedEvent, void>;
}

/** Who does the work of a run. */
export interface Performer {
  /**
   * Goes before a thread's name in that of the lease under which its runs are taken, and tells the runs of this kind of host
   * from others. One that lets another process write to the thread needs a lease apart from the thread's own.
   */
  host: string;
  /** The first event that it records is `started`. */
  perform(job: Job): Promise<Outcome>;
}

export interface Workshop {
  parts: CheckpointerParts;
  queue: RunQueue;
  performer: Performer;
  graphOf(name: string): HostedGraph;
  shownFields(graph: HostedGraph): readonly string[];
  takes(thread: string): boolean;
  maxCrashes: number;
  keepEventsMs: number;
  onError(error: unknown): void;
}

export interface JobListener extends Omit<RecorderListener, "onLost"> {
  onTake(run: QueueRow): void;
  /** The run is for another process, and has been put back as it was. */
  onMisfit(run: QueueRow): void;
  onEnd(run: RunInfo, user: User | undefined): void;
}

/** Does the next run of a thread, unless another holds that. */
export async function takeRun(
  shop: Workshop,
  thread: string,
  halt: AbortController,
  listener: JobListener,
): Promise<void> {
  const { parts, queue, performer } = shop;
  const log = parts.logOf(unescapeName(thread));
  let hold: Hold;
  let recorder: Recorder | undefined;
  let isHeld = false;
  const storage: LeaseStorage = {
    async claim(name, owner, ms) {
      hold = { name, owner, ms };
      try {
        return (isHeld = await parts.storage.claim(name, owner, ms));
      } catch (error) {
        // If only the reply was lost, the run would wait for the lease to lapse.
        await parts.storage.release(name, owner).catch(() => {});
        throw error;
      }
    },
    write: (name, owner, ms, rows) => recorder?.write(rows) ?? parts.storage.write(name, owner, ms, rows),
    release: async (name, owner) => (isHeld ? parts.storage.release(name, owner) : undefined),
  };
  const onLost = (cause: unknown): void => {
    halt.abort("lost" satisfies Halt);
    if (cause !== undefined) shop.onError(cause);
  };

  const work = async (lease: Lease): Promise<void> => {
    const run = await stored("take a run", () => queue.take(thread, performer.host, hold));
    if (!run) return;
    recorder = new Recorder(queue, parts.envelope, hold, run, { ...listener, onLost });
    const putBack = async (cause: unknown): Promise<never> => {
      await recorder!.putBack();
      listener.onMisfit(run);
      throw new GraphError((cause as GraphError).code, `The run ${run.id} is left in the queue: ${messageOf(cause)}`);
    };
    await checkFit(shop, run).catch(putBack);
    listener.onTake(run);
    const { job, userOf } = jobOf(shop, { run, log, lease, recorder, signal: halt.signal });
    const outcome = await performer.perform(job);
    if (recorder.isLost) return;
    const { status } = outcome;
    if (status === "queued" && outcome.error) return putBack(outcome.error);
    const sealed = await sealOutcome(parts.envelope, job.graph.codec, run.id, outcome);
    const [now, releases] = [Date.now(), !lease.lingering];
    if (!(await recorder.end({ status, outcome: sealed, expires: now + shop.keepEventsMs, releases }))) return;
    isHeld = !releases;
    if (status === "queued") return;
    const row = { ...run, status, outcome: sealed, isOver: true, updated: now, seq: recorder.seq };
    listener.onEnd(await infoOf(parts.envelope, job.graph.codec, row), userOf());
  };
  await Lease.hold(storage, { id: log.id, name: performer.host + thread }, parts.leaseMs, work).catch(
    (error: GraphError) => {
      if (error.code !== "thread-busy" && !recorder?.isLost) throw error;
    },
  );
}

/** Throws if this process lacks the run's graph or its key. To fail the run would lose what another process can do. */
async function checkFit(shop: Workshop, run: QueueRow): Promise<void> {
  shop.graphOf(unescapeName(run.graph));
  await shop.parts.envelope.open(run.details, `details ${run.id}`, "Its record");
}

function jobOf(
  shop: Workshop,
  given: Pick<Job, "log" | "lease" | "recorder" | "signal"> & { run: QueueRow & { request: Uint8Array } },
): { job: Job; userOf: () => User | undefined } {
  const { run, recorder } = given;
  const graph = shop.graphOf(unescapeName(run.graph));
  const warn = (problem: string): void => shop.onError(new Error(`${problem} (run ${run.id})`));
  const gaveUp = `The run was given up, since its process died ${run.crashes} times in a row`;
  let user: User | undefined;
  const job: Job = {
    ...given,
    graph,
    events: new EventLog(graph.codec, shop.shownFields(graph), recorder, warn),
    crashed: run.crashes >= shop.maxCrashes ? new GraphError("node-failed", gaveUp) : undefined,
    async request() {
      const saved = await shop.parts.envelope.open(run.request, `request ${run.id}`, "The request of a run");
      const request = loadRequest(saved as never, graph.codec);
      user = request.user;
      if (request.cannotAnswer && run.seq === undefined) await refuseCutAfterAnswer(given.log);
      return request;
    },
    async *earlierEvents() {
      for (let seq = run.batches; seq > 0; seq--) {
        const [row] = await stored("read the events of a run", () => shop.queue.batches(run.id, seq - 1, 1));
        const batch = await shop.parts.envelope.open(row!.data, batchAddress(run.id, seq), "A batch of events");
        yield* (batch as unknown as Batch)[1].toReversed();
      }
    },
  };
  return { job, userOf: () => user };
}

/** The outcome of a start that has thrown. A database that has failed is no fault of the run's, which is left to be taken again. */
export function outcomeOfError(error: unknown, signal: AbortSignal): Outcome {
  const { name, code, cause } = Object(error) as Partial<GraphError>;
  if (name !== "GraphError")
    return { status: "failed", error: new GraphError("node-failed", messageOf(error), { cause: error }) };
  if (code === "storage" && cause !== undefined) throw error;
  if (code !== "aborted" || !signal.aborted) return { status: "failed", error };
  return (signal.reason as Halt) === "stop" ? { status: "cancelled", error } : { status: "queued" };
}
