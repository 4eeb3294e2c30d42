// One thread, as one user may use it. Every method checks its own action, so no protocol can forget to.
import { readEdit } from "../../accepts/index.js";
import { GraphError, show } from "../../dsl/errors.js";
import { within } from "../../engine/timers.js";
import type { Values } from "../../engine/machine.js";
import type { RunInfo } from "../../runs/info.js";
import { decodeFrame, hasBegun, type Document } from "../../threads/document.js";
import type { IndexedThread } from "../../threads/find.js";
import type { Graph } from "../../threads/graph.js";
import { MOST_METADATA_KEYS, type Metadata } from "../../threads/summary.js";
import { branchOf, requireAnswerAt } from "./branches.js";
import { badRequest, HttpError, notFound } from "./errors.js";
import { pendingWrites, runStarts, type PendingWrite } from "./pending.js";
import type { Permits } from "./permits.js";
import type { ServedGraph, Service } from "./service.js";
import { Views, type EventView, type RunView, type StateView } from "./views.js";

/** How long a deletion waits for the runs that it has cancelled. */
const CANCELLING_MS = 10_000;

export class ServedThread {
  /** As it was when the thread was opened. */
  readonly info: IndexedThread;
  /** Nothing until a run has named one. */
  readonly graph: ServedGraph | undefined;
  readonly permits: Permits;
  private readonly service: Service;

  constructor(service: Service, info: IndexedThread, graph: ServedGraph | undefined, permits: Permits) {
    this.service = service;
    this.info = info;
    this.graph = graph;
    this.permits = permits;
  }

  get id(): string {
    return this.info.id;
  }

  /** Nothing if it has no checkpoint yet. */
  async state(checkpoint?: string): Promise<StateView | undefined> {
    await this.permits.require("read");
    if (this.isBlank && checkpoint === undefined) return undefined;
    const snapshot = await this.bound().getState({ checkpoint });
    return snapshot && this.views().state(snapshot);
  }

  /** Newest first, on every branch, from `checkpoint` down. */
  async *history(checkpoint?: string): AsyncGenerator<StateView, void> {
    await this.permits.require("read");
    if (this.isBlank) return;
    for await (const snapshot of this.bound().getStateHistory({ checkpoint })) yield this.views().state(snapshot);
  }

  /** What finished tasks and unfinished subgraphs have written at a checkpoint, and is not in its state yet. */
  async pending(checkpoint: string): Promise<PendingWrite[]> {
    await this.permits.require("read");
    const loaded = await this.service.runs.parts.logOf(this.id).load(Number(checkpoint));
    const { frame } = (loaded?.document ?? {}) as Partial<Document>;
    if (!frame?.tasks.some(hasBegun)) return [];
    const views = this.views();
    return pendingWrites(decodeFrame(frame, this.graph!.codec)).flatMap((write) => views.write(write) ?? []);
  }

  /** The state with which each run began, newest first, on every branch. */
  async *starts(): AsyncGenerator<StateView, void> {
    await this.permits.require("read");
    for await (const checkpoint of runStarts(this.service.runs.parts.logOf(this.id)))
      yield (await this.state(checkpoint))!;
  }

  /** Writes `input` fields through their reducers. With a `checkpoint` that is not the newest, it makes a branch. */
  async update(json: unknown, given?: string): Promise<StateView> {
    await this.permits.require("edit");
    const graph = this.bound();
    const update = this.service.isTrusting ? (json as Values) : await readEdit(this.graph!.machine, json);
    if (this.info.unfinished > 0)
      throw new GraphError("thread-busy", `The thread ${show(this.id)} has a run that has not ended`);
    const target = { id: this.id, graph: this.graph!, permits: this.permits, isPaused: this.info.status === "paused" };
    const checkpoint = await branchOf(this.service, target, given, true);
    if (checkpoint === undefined) await requireAnswerAt(this.service, target);
    return this.views().state(await graph.updateState(update, { checkpoint }));
  }

  /** Adds keys, or replaces them. */
  async setMetadata(metadata: Metadata): Promise<void> {
    await this.permits.require("edit");
    if (Object.keys({ ...this.info.metadata, ...metadata }).length > MOST_METADATA_KEYS)
      throw badRequest("metadata", `would have more than ${MOST_METADATA_KEYS} keys`);
    await this.service.runs.setMetadata(this.id, metadata);
  }

  /** Its runs are cancelled first. */
  async delete(): Promise<void> {
    await this.permits.require("delete");
    const { runs, checkpointer } = this.service;
    const waiting = new AbortController();
    const ends = (await runs.cancelAll(this.id)).map(({ id }) => runs.followers.ended(id, waiting.signal));
    await within(CANCELLING_MS, Promise.allSettled(ends));
    waiting.abort();
    await checkpointer.deleteThread(this.id);
  }

  /** By their numbers, the later first. */
  async runs(range?: { from?: number; to?: number; limit?: number }): Promise<RunView[]> {
    await this.permits.require("read");
    return (await this.service.runs.followers.list(this.id, range)).map((run) => this.views(run).run(run));
  }

  async run(id: string): Promise<RunView> {
    await this.permits.require("read");
    const run = await this.own(id);
    return this.views(run).run(run);
  }

  /** Cancels one run, or all that have not ended. Gives those that it has cancelled. */
  async cancel(id?: string): Promise<string[]> {
    await this.permits.require("run");
    if (id === undefined) return (await this.service.runs.cancelAll(this.id)).map((run) => run.id);
    const run = await this.own(id);
    if (!run.isOver) await this.service.runs.cancel(run);
    return run.isOver ? [] : [id];
  }

  /** The events of one of its runs, from the first. Those that clients may not see are left out, so numbers have gaps. */
  async *events(run: RunView, signal: AbortSignal): AsyncGenerator<EventView, void> {
    await this.permits.require("read");
    const views = this.views(run);
    for await (const event of this.service.runs.followers.events(run, signal)) {
      const view = views.event(event);
      if (view) yield view;
    }
  }

  /** One of its runs once that is over, or nothing if `signal` aborts first. */
  async ended(run: RunView, signal: AbortSignal): Promise<RunView | undefined> {
    await this.permits.require("read");
    const ended = await this.service.runs.followers.ended(run.id, signal);
    return ended && this.views(ended).run(ended);
  }

  private get isBlank(): boolean {
    return this.info.status === "empty" && this.info.runs === 0;
  }

  private async own(id: string): Promise<RunInfo> {
    const run = await this.service.runs.followers.read(id);
    if (run?.thread !== this.id) throw notFound("run");
    return run;
  }

  private bound(): Graph {
    if (this.graph) return this.graph.graph.with({ checkpointer: this.service.checkpointer, thread: this.id });
    throw new HttpError(409, "thread-mismatch", "The thread does not say which graph it is of, until a run names one");
  }

  private views(run?: { graph: string }): Views {
    const graph = run ? this.service.graphs.find(({ machine }) => machine.name === run.graph) : this.graph;
    if (!graph) throw notFound("run");
    return new Views(graph.machine, this.service.isTrusting);
  }
}
