// Hands a server's queued runs to Temporal, and copies their events into the server's log. The call has the id of its run, so a
// server that takes the run over finds it, and no input is applied twice.
import { setTimeout } from "node:timers/promises";
import { isResume } from "../../dsl/commands.js";
import { GraphError } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import { checkInput } from "../../engine/input.js";
import type { Outcome } from "../../runs/info.js";
import { loadEvent, type SavedEvent } from "../../runs/saved-events.js";
import type { Document } from "../../threads/document.js";
import { Lease } from "../../threads/lease.js";
import type { Loaded } from "../../threads/log.js";
import type { Row } from "../../threads/storage.js";
import { addBehindQuestion, outcomeOfDocument } from "../runner/in-process.js";
import { outcomeOfError, type Halt, type Job, type Performer } from "../runner/job.js";
import type { RunRequest } from "../runner/request.js";
import { loadGraph } from "./graphs.js";
import { adopt, beginCall, type Remote } from "./launch.js";
import type { TemporalRun } from "./records.js";
import { waitForResult } from "./result.js";
import { rowOf } from "./row-event.js";

const POLL_MS = 40;
const RETRY_MS = 500;

/** No thread's name has a control character. */
const HOST = "\u0001temporal ";

export function relay(remote: Remote, onError: (error: unknown) => void): Performer {
  return {
    host: HOST,
    perform: (job) => new Relay(remote, job, onError).outcome().catch((error) => outcomeOfError(error, job.signal)),
  };
}

class Relay {
  private readonly remote: Remote;
  private readonly job: Job;
  private readonly onError: (error: unknown) => void;
  /** The rows of events that have been copied, and that the next request drops. */
  private copied: Row[] = [];

  constructor(remote: Remote, job: Job, onError: (error: unknown) => void) {
    this.remote = remote;
    this.job = job;
    this.onError = onError;
  }

  async outcome(): Promise<Outcome> {
    const { run, recorder, crashed } = this.job;
    // The workers go on through a takeover, so nothing that they have streamed is void.
    if (run.batches === 0) recorder.add({ type: "started", start: 1 }, false);
    let call = await this.remote.records.read(run.id);
    if (!call && run.seq === undefined) {
      if (crashed) return { status: "crashed", error: crashed };
      if (run.stop === "cancel") throw aborted();
      call = await this.begin(await this.job.request());
    }
    if (call) {
      if (recorder.seq === undefined) this.show(await this.load(call.data.first));
      const failure = await this.follow(call);
      if (failure) return failure;
    }
    return outcomeOfDocument((await this.load(recorder.seq)).document as Document);
  }

  /** Gives nothing if there is no work for Temporal. */
  private async begin(request: RunRequest): Promise<TemporalRun | undefined> {
    const { run, graph, log, signal } = this.job;
    const { input, options, user, owner } = request;
    const loaded = loadGraph(graph.graph.with({ ...options, thread: log.id }));
    const given = input === null || isResume(input) ? input : await checkInput(graph.machine, input);
    const caller = graph.codec.encode({ user, owner }, "The user");
    for (;;) {
      try {
        const begun = await beginCall(this.remote, loaded, given, {
          id: run.id,
          thread: log.id,
          isStreamed: true,
          caller,
        });
        if ("id" in begun) return begun;
        this.show(await this.load(undefined));
        return undefined;
      } catch (error) {
        const { code } = error as GraphError;
        if (code === "thread-paused" && request.addsIfPaused) return this.addMessages(request);
        // Another call has the thread, or a server that has died had just claimed it.
        if (code !== "thread-busy") throw error;
      }
      await setTimeout(RETRY_MS, undefined, { signal }).catch(() => Promise.reject(aborted()));
    }
  }

  /** The edit is saved with the run's record, under both leases. */
  private async addMessages(request: RunRequest): Promise<undefined> {
    const { storage, leaseMs } = this.remote.records.parts;
    const { log, lease, recorder, events } = this.job;
    lease.onRow = (row) => ((recorder.seq = row.seq), events.onRow(row));
    await Lease.hold(storage, log, leaseMs, () => addBehindQuestion(this.job, request, lease));
    return undefined;
  }

  /** Copies events until the call is over. Gives its outcome, unless that is the thread's. */
  private async follow(call: TemporalRun): Promise<Outcome | undefined> {
    const { graph, signal, recorder } = this.job;
    const [stopped, left] = [new AbortController(), new AbortController()];
    const onHalt = (): void => ((signal.reason as Halt) === "stop" ? stopped : left).abort();
    if (signal.aborted) onHalt();
    signal.addEventListener("abort", onHalt);
    for await (const event of this.job.earlierEvents()) {
      if (event.type !== "copied") continue;
      this.copied = event.rows.map((seq) => ({ seq, data: new Uint8Array() }));
      break;
    }
    if (call.held) await this.startWorkflow(call);

    const over = new AbortController();
    const result = waitForResult({ ...this.remote, closed: left.signal }, graph.machine, call, stopped.signal);
    const failure = result.then(
      () => undefined,
      (error: GraphError) => error,
    );
    void failure.finally(() => over.abort());
    try {
      for (let wasOver = false; !wasOver && !left.signal.aborted;) {
        wasOver = over.signal.aborted;
        while (await this.copy(call.id));
        await setTimeout(POLL_MS, undefined, { signal: over.signal }).catch(() => {});
      }
      if (left.signal.aborted) return { status: "queued" };
    } finally {
      left.abort();
    }
    const last = await this.remote.records.read(call.id);
    if (last && last.seq !== recorder.seq) this.show(await this.load(last.seq));
    const error = await failure;
    // One that the call has saved is the run's own, whatever its cause.
    if (error && (last?.ended || error.code !== "storage"))
      return { status: error.code === "aborted" ? "cancelled" : "failed", error };
    if (error) throw error;
    return undefined;
  }

  /** The run has been accepted, so it waits for a Temporal that is down. */
  private async startWorkflow(call: TemporalRun): Promise<void> {
    for (let isFirst = true; !this.job.signal.aborted; isFirst = false) {
      try {
        return await adopt(this.remote, call);
      } catch (error) {
        if ((error as GraphError).code !== "storage") throw error;
        if (isFirst) this.onError(error);
      }
      await setTimeout(RETRY_MS);
    }
  }

  /** Gives whether there was anything to copy. */
  private async copy(id: string): Promise<boolean> {
    const { records } = this.remote;
    const { graph, events, recorder, lease } = this.job;
    const rows = await records.retrying(() => records.storage.nextEvents(id, this.copied));
    this.copied = [];
    if (rows.length === 0) return false;
    const found: (SavedEvent | Loaded)[] = [];
    for (const { data } of rows) {
      for (const event of await records.unseal<SavedEvent[]>(data, `events ${id}`))
        found.push(rowOf(event) === undefined ? event : await this.load(rowOf(event)));
    }
    // With nothing awaited between them, these are saved together or not at all.
    for (const one of found) {
      if ("document" in one) this.show(one);
      else events.emitted(loadEvent(graph.codec, one));
    }
    recorder.add({ type: "copied", rows: rows.map(({ seq }) => seq) }, false);
    recorder.work = "durable";
    await lease.write([]);
    this.copied = rows;
    return true;
  }

  private async load(seq: number | undefined): Promise<Loaded> {
    const loaded = await this.job.log.load(seq);
    if (!loaded) throw new GraphError("storage", "The checkpoint of a run on Temporal has been deleted");
    return loaded;
  }

  private show({ seq, entry, document }: Loaded): void {
    this.job.recorder.seq = seq;
    const kind = entry.kind === "progress" ? "rest" : entry.kind;
    this.job.events.onRow({ seq, kind, document: document as Document, parent: entry.parent });
  }
}
