// The server of `graphc serve`, around one spec. It has no port, and it never goes on with a run that another process began.
import { setTimeout } from "node:timers/promises";
import { Caller } from "../../../runtime/hosts/http/caller.js";
import type { ServedGraph, Service } from "../../../runtime/hosts/http/service.js";
import type { Start } from "../../../runtime/hosts/http/start.js";
import type { ServedThread } from "../../../runtime/hosts/http/thread.js";
import type { RunView } from "../../../runtime/hosts/http/views.js";
import { LONGEST_TIMER } from "../../../runtime/engine/timers.js";
import { openServer } from "../../../runtime/server/open.js";
import { pageObserver } from "./observe.js";
import type { Loaded, Program } from "./program.js";
import { makeFolder, threadId, THREADS_FILE } from "./saved.js";
import { Values } from "./values.js";

/** Short, since a process that is killed leaves its thread claimed for this long. */
const LEASE_MS = 1500;
const POLL_MS = 100;

interface OwnRun {
  id: string;
  isQueued: boolean;
  isStopped: boolean;
  over: Promise<unknown>;
}

export class Host {
  service!: Service;
  graph!: ServedGraph;
  values!: Values;
  readonly program: Program;
  private caller!: Caller;
  /** The thread that this process has been asked to run on, until that run ends. */
  private own: OwnRun | undefined;
  /** The threads whose run has been cancelled, so that to take it is only to record its end. */
  private readonly abandoned = new Set<string>();

  constructor(program: Program) {
    this.program = program;
  }

  async open({ graph, classes }: Loaded): Promise<void> {
    makeFolder();
    await openServer(
      {
        graphs: [graph],
        database: THREADS_FILE,
        classes,
        leaseMs: LEASE_MS,
        keepEventsMs: LONGEST_TIMER,
        // The page shows how each run ends.
        log: (line) => line.event === "error" && console.error(`graphc: ${line.error.message}`),
      },
      {
        showsAllFields: true,
        observe: pageObserver,
        takes: (id) => this.abandoned.has(id) || (this.own?.id === id && this.own.isQueued),
        onOpen: (service) => (this.service = service),
      },
    ).ready;
    this.caller = new Caller(this.service, new Request("http://localhost"), undefined);
    this.graph = this.service.graphs[0]!;
    this.values = new Values([...(this.graph.machine.adapter?.classes ?? []), ...classes]);
  }

  /** A run of it that has lost its process is ended first, as stopped: it may hold a command that was approved. */
  async thread(name: string): Promise<ServedThread | undefined> {
    const id = threadId(this.program.file, name);
    const wasOwn = this.own?.id === id;
    const thread = await this.caller.findThread(id);
    return wasOwn || this.own?.id === id ? thread : this.settled(thread);
  }

  private async settled(thread: ServedThread | undefined): Promise<ServedThread | undefined> {
    if (!thread?.info.unfinished) return thread;
    const [run] = await thread.runs({ limit: 1 });
    if (await this.isFree(thread.id)) await this.abandon(thread, run!);
    return this.caller.findThread(thread.id);
  }

  /** Waits out the lease of a dead process. One that lasts is that of another `graphc dev`. */
  private async isFree(id: string): Promise<boolean> {
    const log = this.service.runs.parts.logOf(id);
    for (let waited = 0; await log.isHeld(); waited += POLL_MS) {
      if (waited > 2 * LEASE_MS) return false;
      await setTimeout(POLL_MS);
    }
    return true;
  }

  private async abandon(thread: ServedThread, run: RunView): Promise<void> {
    if ((await thread.cancel(run.id)).length === 0) return;
    this.abandoned.add(thread.id);
    await thread.ended(run, new AbortController().signal).finally(() => this.abandoned.delete(thread.id));
  }

  /** Starts the run that `prepare` describes, and gives it to `follow`, which returns at its end. */
  run(
    name: string,
    prepare: (thread: ServedThread | undefined) => Promise<Pick<Start, "given" | "details" | "creates">>,
    follow: (thread: ServedThread, run: RunView) => Promise<void>,
  ): Promise<void> {
    const id = threadId(this.program.file, name);
    const work = async (): Promise<void> => {
      const known = await this.settled(await this.caller.findThread(id));
      if (known && (known.info.unfinished > 0 || !(await this.isFree(id))))
        throw new Error("This thread is in use, by another graphc dev or by a run.once that has yet to end.");
      const start = { ...(await prepare(known)), thread: id, graph: this.graph, ifBusy: "refuse" as const };
      if (own.isStopped) throw new Error("The run was stopped before it began.");
      const { thread, run } = await this.caller.start(start);
      own.isQueued = true;
      if (own.isStopped) await thread.cancel(run.id);
      await follow(thread, run);
    };
    const over = work().finally(() => (this.own = undefined));
    const own: OwnRun = (this.own = { id, isQueued: false, isStopped: false, over });
    return over;
  }

  /** Cancels the run of this process, and waits for its end. */
  async stopOwn(): Promise<void> {
    const { own } = this;
    if (!own) return;
    own.isStopped = true;
    if (own.isQueued) await (await this.caller.thread(own.id)).cancel();
    await own.over.catch(() => {});
  }

  /** Cancels a run that another `graphc dev` has begun. */
  async stopOther(name: string): Promise<void> {
    const thread = await this.caller.findThread(threadId(this.program.file, name));
    const [run] = (await thread?.runs({ limit: 1 })) ?? [];
    if (run) await this.abandon(thread!, run);
  }
}
