// The queue of runs on a checkpointer's database, as one process uses it: to add and stop runs, to follow them, and to do them.
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import type { Values } from "../../engine/machine.js";
import { sealOutcome, type RunInfo } from "../../runs/info.js";
import { LAST_PLACE, type RunQueue, type Stop } from "../../runs/queue.js";
import { escapeName } from "../../saving/names.js";
import { stored } from "../../saving/storage.js";
import { DATABASE, type Postgres } from "../../storage/postgres/database.js";
import { postgresQueue } from "../../storage/postgres/queue.js";
import { SQLITE, type Sqlite } from "../../storage/sqlite/database.js";
import { sqliteQueue } from "../../storage/sqlite/queue.js";
import type { CheckpointerParts } from "../../threads/checkpointer.js";
import type { Document } from "../../threads/document.js";
import type { IndexedThread } from "../../threads/find.js";
import { seqOf } from "../../threads/log.js";
import { indexOf, labelsOf, savedQuestionsOf, type Metadata, type OpenSavedQuestion } from "../../threads/summary.js";
import { indexTime } from "../../threads/thread-index.js";
import { Dispatcher } from "./dispatcher.js";
import { Followers } from "./followers.js";
import { hostedGraph, type HostedGraph } from "./graphs.js";
import { inProcess } from "./in-process.js";
import type { Performer } from "./job.js";
import { saveRequest, type RunRequest } from "./request.js";
import { limitsOf, type Inspection, type RunnerOptions } from "./settings.js";

/** What a run does when its thread has others that have not ended. */
export type IfBusy = "queue" | "refuse" | "interrupt";
export const IF_BUSY: readonly unknown[] = ["queue", "refuse", "interrupt"] satisfies IfBusy[];

export class Runs {
  readonly parts: CheckpointerParts;
  readonly followers: Followers;
  private readonly graphs = new Map<string, HostedGraph>();
  private readonly queue: RunQueue;
  private readonly dispatcher: Dispatcher;
  private readonly limits: ReturnType<typeof limitsOf>;
  private readonly host: string;
  private readonly onEnd: NonNullable<RunnerOptions["onEnd"]>;
  private readonly onError: (error: unknown) => void;
  private closing: Promise<void> | undefined;

  constructor(options: RunnerOptions & Inspection, performer: Performer = inProcess(options)) {
    const { graphs, checkpointer, onError = console.error, showsAllFields, takes = (): boolean => true } = options;
    const parts = (this.parts = checkpointer?.["~parts"]);
    const queue = (this.queue = queueOf(parts));
    const { maxRuns, maxCrashes, keepEventsMs } = (this.limits = limitsOf(options));
    if (!Array.isArray(graphs)) throw invalidInput(`graphs must be a list, and is ${show(graphs)}`);
    for (const graph of (graphs as RunnerOptions["graphs"]).map((one) => hostedGraph(one, parts.codec))) {
      if (this.graphs.has(graph.machine.name)) throw invalidInput(`Two graphs are named ${show(graph.machine.name)}`);
      this.graphs.set(graph.machine.name, graph);
    }
    this.host = performer.host;
    this.onError = onError;
    this.onEnd = (run, user) => {
      this.followers.runs.tell(run.id);
      options.onEnd?.(run, user);
    };
    const codecOf = (name: string): HostedGraph["codec"] => this.graphs.get(name)?.codec ?? parts.codec;
    this.followers = new Followers(parts, queue, codecOf, (run) => this.dispatcher.isLocal(run));
    const shownFields = ({ machine }: HostedGraph): readonly string[] =>
      showsAllFields ? Object.keys(machine.fields) : machine.output;
    const graphOf = (name: string): HostedGraph => this.graphOf(name);
    this.dispatcher = new Dispatcher(
      { parts, queue, performer, graphOf, shownFields, takes, maxCrashes, keepEventsMs, onError },
      [...this.graphs.keys()].map(nameOf),
      maxRuns,
      { onBatch: (run, batch) => this.followers.runs.tell(run, batch), onEnd: this.onEnd },
    );
  }

  graphOf(name: string): HostedGraph {
    const graph = this.graphs.get(name);
    if (!graph) throw invalidInput(`The graph ${show(name)} is not among this runner's graphs`);
    return graph;
  }

  /** Makes an `empty` thread, unless there is one with this id. Gives which. */
  async createThread(
    id: string,
    given: { graph?: string | undefined; owner?: string | undefined; metadata?: Metadata | undefined },
  ): Promise<boolean> {
    const log = this.parts.logOf(id);
    const [graph, owner] = [given.graph, given.owner].map((name) => (name === undefined ? name : nameOf(name)));
    const labels = await labelsOf(log, given.metadata);
    const thread = { thread: log.name, graph, owner, created: indexTime(Date.now()), labels };
    return stored(`make the thread ${show(id)}`, () => indexOf(this.parts.storage).create(thread));
  }

  async setMetadata(id: string, metadata: Metadata): Promise<void> {
    const log = this.parts.logOf(id);
    const labels = await labelsOf(log, metadata);
    await stored("save the metadata", () => indexOf(this.parts.storage).label(log.name, labels));
  }

  /** The questions that are open at a checkpoint, or at the newest. */
  async questionsAt(thread: string, checkpoint: string | undefined): Promise<OpenSavedQuestion[]> {
    const seq = checkpoint === undefined ? undefined : (seqOf(checkpoint) ?? 0);
    const loaded = await this.parts.logOf(thread).load(seq);
    return loaded ? savedQuestionsOf((loaded.document as Document).frame) : [];
  }

  /** Refuses a run that there is no room for, before anything is made for it. */
  checkRoom(): void {
    if (this.dispatcher.isClosed) throw new GraphError("storage", "The runner is closed");
    const { maxQueued } = this.limits;
    if (this.dispatcher.unfinished >= maxQueued) throw new GraphError("limit", `${maxQueued} runs have yet to end`);
  }

  /** The run is durable when this resolves. */
  async add(
    { machine, codec }: HostedGraph,
    thread: Pick<IndexedThread, "id" | "owner">,
    request: RunRequest,
    { ifBusy, details = {} }: { ifBusy: IfBusy; details?: Values | undefined },
  ): Promise<RunInfo> {
    this.checkRoom();
    const { envelope, logOf } = this.parts;
    const [id, created, { name }] = [crypto.randomUUID(), Date.now(), logOf(thread.id)];
    const run = {
      id,
      thread: name,
      graph: nameOf(machine.name),
      owner: thread.owner === undefined ? undefined : nameOf(thread.owner),
      host: this.host,
      created,
      details: await envelope.seal(JSON.stringify(details), `details ${id}`),
      request: await envelope.seal(JSON.stringify(saveRequest(request, codec)), `request ${id}`),
    };
    const most = ifBusy === "refuse" ? 1 : this.limits.maxQueuedPerThread;
    this.dispatcher.unfinished++;
    const place = await stored("queue a run", () =>
      this.queue.add(run, most).catch(async (error: unknown) => {
        // If only the reply was lost, a caller that tried again would queue its input twice.
        const added = await this.queue.read(id).catch(() => undefined);
        if (added) return added.place;
        this.dispatcher.unfinished--;
        throw error;
      }),
    );
    if (place === undefined) {
      this.dispatcher.unfinished--;
      throw await this.refusal(thread, machine.name, ifBusy);
    }
    this.followers.threads.tell(name);
    this.dispatcher.take(name);
    // The run has been accepted, whatever comes of this.
    const interrupt = (): Promise<void> => this.stop(name, 1, place - 1, "interrupt");
    if (ifBusy === "interrupt") await interrupt().catch(interrupt).catch(this.onError);
    const times = { createdAt: new Date(created), updatedAt: new Date(created) };
    const unknown = { checkpoint: undefined, interrupts: [], error: undefined, isOver: false, isExpired: false };
    return {
      id,
      thread: thread.id,
      graph: machine.name,
      number: place,
      status: "queued",
      starts: 0,
      details,
      ...times,
      ...unknown,
    };
  }

  private async refusal(
    { id, owner }: Pick<IndexedThread, "id" | "owner">,
    graph: string,
    ifBusy: IfBusy,
  ): Promise<GraphError> {
    const now = await this.parts.finder.get(id);
    const thread = `The thread ${show(id)}`;
    if (!now || now.owner !== owner) return new GraphError("thread-busy", `${thread} has just been deleted`);
    if ((now.graph ?? graph) !== graph)
      return new GraphError("thread-mismatch", `${thread} is of the graph ${show(now.graph)}, and not ${show(graph)}`);
    if (ifBusy === "refuse") return new GraphError("thread-busy", `${thread} has a run that has not ended`);
    return new GraphError("limit", `${thread} has ${this.limits.maxQueuedPerThread} runs that have yet to end`);
  }

  /** A run that has not started ends at once. One that has is asked to stop, whichever process has it. */
  async cancel(run: RunInfo): Promise<void> {
    const { envelope, codec, logOf } = this.parts;
    const { name } = logOf(run.thread);
    const outcome = await sealOutcome(envelope, codec, run.id, { status: "cancelled", error: aborted() });
    if (!(await stored("cancel a run", () => this.queue.drop(run.id, Date.now(), outcome))))
      return this.stop(name, run.number, run.number, "cancel");
    this.dispatcher.unfinished--;
    const ended = await this.followers.read(run.id);
    if (ended) this.onEnd(ended, undefined);
  }

  /** Cancels all the runs of a thread that have not ended, and gives them. */
  async cancelAll(thread: string): Promise<RunInfo[]> {
    const unfinished: RunInfo[] = [];
    // A run that was cancelled in the queue may have ended before an earlier one.
    const count = (await this.parts.finder.get(thread))?.unfinished ?? 0;
    for (let to = LAST_PLACE; unfinished.length < count && to > 0;) {
      const page = await this.followers.list(thread, { to });
      unfinished.push(...page.filter(({ isOver }) => !isOver));
      to = (page.at(-1)?.number ?? 1) - 1;
    }
    for (const run of unfinished) await this.cancel(run);
    return unfinished;
  }

  private async stop(thread: string, from: number, to: number, stop: Stop): Promise<void> {
    await stored("stop a run", () => this.queue.stop(thread, from, to, stop));
    this.dispatcher.stop(thread, from, to);
  }

  /** Takes no more runs, and waits for those that it has, for at most `drainMs`. They can still be followed. */
  drain(): Promise<void> {
    return (this.closing ??= this.dispatcher.close(this.limits.drainMs));
  }
}

function nameOf(text: string): string {
  return escapeName(text, "A name");
}

function queueOf(parts: CheckpointerParts | undefined): RunQueue {
  const { [SQLITE]: sqlite, [DATABASE]: postgres } = (parts?.storage ?? {}) as {
    [SQLITE]?: Sqlite;
    [DATABASE]?: Postgres;
  };
  if (sqlite) return sqliteQueue(sqlite);
  if (postgres && indexOf(parts!.storage)) return postgresQueue(postgres);
  throw invalidInput(
    'Runs need a checkpointer on SQLite or PostgreSQL, and an awaited one; for a test, await sqliteCheckpointer(":memory:")',
  );
}
