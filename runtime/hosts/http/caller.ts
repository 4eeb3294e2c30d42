// The server, as the user of one request may use it. It is the only way from a protocol to threads, runs and the store.
import { GraphError, show } from "../../dsl/errors.js";
import type { Store } from "../../dsl/store.js";
import type { IndexedThread, ThreadQuery } from "../../threads/find.js";
import type { Metadata } from "../../threads/summary.js";
import type { User } from "../runner/request.js";
import { HttpError, notFound } from "./errors.js";
import { Permits } from "./permits.js";
import type { Action, ServedGraph, Service, Subject } from "./service.js";
import { requestOf, type Start } from "./start.js";
import { storeOf } from "./store.js";
import { stopping, type EventStream } from "./streams.js";
import { ServedThread } from "./thread.js";
import { Views, type RunView } from "./views.js";

/** After this many threads that the user may not read, a search goes on among their own alone. */
const MOST_PASSED_OVER = 2000;
const LONGEST_PAGE = 200;

export class Caller {
  readonly user: User | undefined;
  private readonly service: Service;
  private readonly request: Request;

  constructor(service: Service, request: Request, user: User | undefined) {
    this.service = service;
    this.request = request;
    this.user = user;
  }

  get graphs(): readonly ServedGraph[] {
    return this.service.graphs;
  }

  get store(): Omit<Store, "close"> {
    return storeOf(this.service, this.user);
  }

  graph(name: unknown): ServedGraph {
    const graph = this.graphs.find((one) => one.name === name);
    if (graph) return graph;
    const names = this.graphs.map((one) => show(one.name)).join(", ");
    throw new HttpError(404, "not-found", `There is no graph ${show(name)}; there are ${names}`);
  }

  /** Nothing only if there is no such thread. One that the user may not know of is a 404. */
  async findThread(id: string, action: Action = "read"): Promise<ServedThread | undefined> {
    const thread = await this.lookUp(id);
    await thread?.permits.require(action);
    return thread;
  }

  async thread(id: string, action: Action = "read"): Promise<ServedThread> {
    const thread = await this.findThread(id, action);
    if (!thread) throw notFound("thread");
    return thread;
  }

  /** Makes a thread that is the user's. If the id is taken, it gives that thread, provided that they may read it. */
  async createThread(
    id: string,
    graph?: ServedGraph,
    metadata?: Metadata,
  ): Promise<{ thread: ServedThread; isNew: boolean }> {
    const subject = this.subjectOf(id, graph, metadata);
    if (!(await this.permitsFor(subject).may("run")))
      throw new HttpError(403, "forbidden", "You may not make this thread");
    const isNew = await this.service.runs.createThread(id, subject);
    return { thread: await this.thread(id, isNew ? "run" : "read"), isNew };
  }

  /** The threads that the user may read, newest first. It is `isPartial` if some of others' may have been missed. */
  async search(
    query: Pick<ThreadQuery, "status" | "metadata"> & {
      graph?: ServedGraph | undefined;
      where?: (thread: ServedThread) => boolean | Promise<boolean>;
    },
    { limit, offset = 0 }: { limit: number; offset?: number },
  ): Promise<{ threads: ServedThread[]; isPartial: boolean }> {
    const { user, service } = this;
    const { status, metadata, graph, where } = query;
    const threads: ServedThread[] = [];
    let [passedOver, isPartial] = [0, false];
    let owner = service.allow ? undefined : user?.id;
    for (let after: string | undefined; threads.length < offset + limit;) {
      const size = Math.min(offset + limit + passedOver, LONGEST_PAGE);
      const wanted = { status, metadata, graph: graph?.machine.name, owner, after, limit: size };
      const page = await service.runs.parts.finder.find(wanted, (name) => this.codecOf(name));
      for (const thread of page.threads.map((info) => this.served(info))) {
        if (thread && (await thread.permits.may("read")) && ((await where?.(thread)) ?? true)) threads.push(thread);
        else passedOver++;
      }
      if ((after = page.next) === undefined) break;
      if (passedOver < MOST_PASSED_OVER) continue;
      isPartial = threads.length < offset + limit;
      if (owner === user?.id) break;
      [owner, passedOver] = [user?.id, 0];
    }
    return { threads: threads.slice(offset, offset + limit), isPartial };
  }

  /** The run is durable when this resolves. */
  async start(start: Start): Promise<{ thread: ServedThread; run: RunView }> {
    const { service, user } = this;
    const { thread: id, graph, given, creates } = start;
    if (service.isStopping) throw stopping();
    service.runs.checkRoom();
    let thread = await this.lookUp(id);
    if (!thread && !(creates && given && "input" in given)) throw notFound("thread");
    const subject = this.subjectOf(id, graph, creates?.metadata);
    const permits = thread?.permits ?? this.permitsFor(subject);
    const request = await requestOf(service, start, { id, graph, permits, isPaused: thread?.info.status === "paused" });
    if (!thread) {
      // Another request has made it meanwhile, perhaps another user's.
      if (!(await service.runs.createThread(id, subject))) return this.start({ ...start, creates: undefined });
      thread = new ServedThread(service, justMade(subject), graph, permits);
    }
    if ((thread.info.graph ?? graph.machine.name) !== graph.machine.name)
      throw new HttpError(409, "thread-mismatch", `The thread is of the graph ${show(thread.graph?.name)}`);
    if (given === null && thread.info.status === "empty" && thread.info.unfinished === 0)
      throw new GraphError("invalid-resume", "The thread has nothing to go on with; give it input");
    const { owner } = thread.info;
    const run = await service.runs.add(
      graph,
      thread.info,
      { ...request, user: user && saveable(user, graph), owner },
      start,
    );
    const info = {
      ...thread.info,
      graph: graph.machine.name,
      runs: run.number,
      unfinished: thread.info.unfinished + 1,
    };
    return {
      thread: new ServedThread(service, info, graph, permits),
      run: new Views(graph.machine, service.isTrusting).run(run),
    };
  }

  /** Each run of a thread after the one with this number, as it is queued. The thread need not exist yet. */
  async *queuedRuns(
    id: string,
    after: number,
    signal: AbortSignal,
  ): AsyncGenerator<{ thread: ServedThread; run: RunView }, void> {
    for await (const { id: run } of this.service.runs.followers.queued(id, after, signal)) {
      const thread = await this.thread(id);
      yield { thread, run: await thread.run(run) };
    }
  }

  /** A reply of server-sent events. `open` is called only if there is room for one more. */
  stream(open: (signal: AbortSignal) => Promise<EventStream | Response>): Promise<Response> {
    return this.service.streams.stream(this.request, this.user?.id, open);
  }

  /** For a reply that waits for a run, which counts as a stream. */
  wait<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.service.streams.wait(this.request, this.user?.id, work);
  }

  /** Puts in the log an error that a stream can tell only by its code. */
  report(error: unknown): void {
    this.service.onError(error);
  }

  private async lookUp(id: string): Promise<ServedThread | undefined> {
    const info = await this.service.runs.parts.finder.get(id, (name) => this.codecOf(name));
    if (!info) return undefined;
    const thread = this.served(info);
    if (thread) return thread;
    if (info.status !== "unreadable" || info.owner !== this.user?.id) throw notFound("thread");
    throw new GraphError("storage", `The thread ${show(id)} is damaged, or was encrypted with another key`);
  }

  /** Nothing for a thread of a graph that is not served here, or one whose metadata `allow` cannot be shown. */
  private served(info: IndexedThread): ServedThread | undefined {
    const { id, owner, metadata } = info;
    const only = this.graphs.length === 1 ? this.graphs[0] : undefined;
    const graph = info.graph === undefined ? only : this.graphs.find(({ machine }) => machine.name === info.graph);
    if ((!graph && info.graph !== undefined) || info.status === "unreadable") return undefined;
    return new ServedThread(this.service, info, graph, this.permitsFor({ id, owner, metadata, graph: info.graph }));
  }

  private codecOf(name: string | undefined): ServedGraph["codec"] | undefined {
    return this.graphs.find(({ machine }) => machine.name === name)?.codec;
  }

  private subjectOf(id: string, graph: ServedGraph | undefined, metadata: Metadata = {}): Subject {
    return { id, owner: this.user?.id, metadata, graph: graph?.machine.name };
  }

  private permitsFor(subject: Subject): Permits {
    return new Permits(this.service.allow, this.user, subject);
  }
}

/** A run keeps its user, for whichever server takes it. One that a thread could not hold is kept as its JSON. */
function saveable(user: User, { codec }: ServedGraph): User {
  try {
    codec.encode(user, "");
    return user;
  } catch {
    return { ...(JSON.parse(JSON.stringify(user)) as object), id: user.id };
  }
}

function justMade({ id, owner, metadata, graph }: Subject): IndexedThread {
  const now = new Date();
  const blank = { status: "empty" as const, interrupts: [], cursor: "", runs: 0, unfinished: 0 };
  return { id, graph, metadata, ...(owner !== undefined && { owner }), createdAt: now, updatedAt: now, ...blank };
}
