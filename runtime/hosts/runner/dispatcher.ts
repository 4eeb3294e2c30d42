// Takes the runs that are due: at once for those that this process has queued, and by looking for the rest.
import { within } from "../../engine/timers.js";
import type { RunInfo } from "../../runs/info.js";
import { LAST_PLACE, type QueueRow } from "../../runs/queue.js";
import { unescapeName } from "../../saving/names.js";
import { takeRun, type Halt, type Workshop } from "./job.js";
import { Poll } from "./poll.js";
import type { User } from "./request.js";

const STOP_POLL_MS = 200;
const LONGEST_POLL_MS = 1000;
const EXPIRY_POLL_MS = 30_000;
const EXPIRED_AT_ONCE = 500;
/** How long a run that this process cannot do is left to others. */
const MISFIT_MS = 60_000;
/** How long runs that have been handed back get to save. */
const HAND_BACK_MS = 4000;

/**
 * Runs die with the one that kills their process, and must not be given up with it. So those that have died often are taken
 * few at a time, and then one at a time, until a task of theirs finishes.
 */
const SUSPECTS = [
  { crashes: 3, most: 1 },
  { crashes: 2, most: 16 },
];

interface Active {
  halt: AbortController;
  run: QueueRow | undefined;
  suspicion: (typeof SUSPECTS)[number] | undefined;
  /** Another run was queued on its thread meanwhile. */
  hasMore: boolean;
  done: Promise<void>;
}

export interface DispatchListener {
  onBatch(run: string, batch: { seq: number; text: string }): void;
  onEnd(run: RunInfo, user: User | undefined): void;
}

export class Dispatcher {
  /** The unfinished runs in the database, as last counted and as changed by this process since. */
  unfinished = 0;
  isClosed = false;
  private readonly shop: Workshop;
  private readonly graphs: readonly string[];
  private readonly maxRuns: number;
  private readonly listener: DispatchListener;
  private readonly byThread = new Map<string, Active>();
  private readonly byRun = new Map<string, Active>();
  private readonly polls: Poll[];
  /** The runs that this process has put back, with when it did. */
  private readonly misfits = new Map<string, number>();
  /** Some run is due that there was no room for. */
  private hasSkipped = false;

  constructor(shop: Workshop, graphs: readonly string[], maxRuns: number, listener: DispatchListener) {
    this.shop = shop;
    this.graphs = graphs;
    this.maxRuns = maxRuns;
    this.listener = listener;
    const every = (ms: number, work: () => Promise<void>): Poll => new Poll(ms, work, (error) => shop.onError(error));
    this.polls = [
      every(Math.min(shop.parts.leaseMs / 3, LONGEST_POLL_MS), () => this.takeDue()),
      every(STOP_POLL_MS, () => this.hearStops()),
      every(Math.min(EXPIRY_POLL_MS, Math.max(shop.keepEventsMs, STOP_POLL_MS)), () => this.expire()),
    ];
  }

  isLocal(run: string): boolean {
    return this.byRun.has(run);
  }

  /** Stops the thread's run if it is here, and its place is within these. */
  stop(thread: string, from: number, to: number): void {
    const { run, halt } = this.byThread.get(thread) ?? {};
    if (run && run.place >= from && run.place <= to) halt!.abort("stop" satisfies Halt);
  }

  take(thread: string, crashes = 0): void {
    const known = this.byThread.get(thread);
    if (known) known.hasMore = true;
    if (known || this.isClosed) return;
    const suspicion = SUSPECTS.find((level) => crashes >= level.crashes);
    const peers = suspicion ? [...this.byThread.values()].filter((one) => one.suspicion === suspicion).length : 0;
    if (this.byThread.size >= this.maxRuns || peers >= (suspicion?.most ?? 1)) {
      this.hasSkipped = true;
      return;
    }
    const halt = new AbortController();
    const active: Active = { halt, run: undefined, suspicion, hasMore: false, done: Promise.resolve() };
    this.byThread.set(thread, active);
    active.done = this.work(thread, active);
  }

  private async work(thread: string, active: Active): Promise<void> {
    const { shop, listener } = this;
    try {
      await takeRun(shop, thread, active.halt, {
        onTake: (run) => {
          this.byRun.set((active.run = run).id, active);
          if (run.stop) active.halt.abort("stop" satisfies Halt);
        },
        onMisfit: ({ id }) => this.misfits.set(id, performance.now()),
        onBatch: (seq, text) => listener.onBatch(active.run!.id, { seq, text }),
        onWork: () => active.suspicion && ((active.suspicion = undefined), this.madeRoom()),
        onEnd: (run, user) => (this.unfinished--, listener.onEnd(run, user)),
      });
      const { run } = active;
      if (run && !active.hasMore && !this.isClosed)
        active.hasMore = (await shop.queue.list(thread, run.place + 1, LAST_PLACE, 1)).length > 0;
    } catch (error) {
      active.hasMore = false;
      shop.onError(error);
    }
    this.byThread.delete(thread);
    if (active.run) this.byRun.delete(active.run.id);
    if (active.hasMore) this.take(thread);
    if (active.run) this.madeRoom();
  }

  private madeRoom(): void {
    if (this.hasSkipped) this.polls[0]!.hurry();
  }

  private async takeDue(): Promise<void> {
    const { queue, performer } = this.shop;
    const room = this.maxRuns - this.byThread.size;
    for (const [id, time] of this.misfits) if (performance.now() - time > MISFIT_MS) this.misfits.delete(id);
    const limit = room + this.misfits.size;
    const due = room > 0 ? await queue.due(this.graphs, performer.host, limit) : [];
    this.hasSkipped = room === 0 || due.length === limit;
    for (const { id, thread, crashes } of due) {
      const isMine = !this.misfits.has(id) && this.shop.takes(unescapeName(thread));
      if (isMine && !this.byThread.has(thread)) this.take(thread, crashes);
    }
    this.unfinished = await queue.countUnfinished();
  }

  private async hearStops(): Promise<void> {
    if (this.byRun.size === 0) return;
    for (const id of await this.shop.queue.stopping()) this.byRun.get(id)?.halt.abort("stop" satisfies Halt);
  }

  private async expire(): Promise<void> {
    while (!this.isClosed && (await this.shop.queue.expire(Date.now(), EXPIRED_AT_ONCE)) === EXPIRED_AT_ONCE);
  }

  /** Takes no more runs, and lets those that it has go on for `drainMs`. The rest are handed back. */
  async close(drainMs: number): Promise<void> {
    this.isClosed = true;
    const all = (): Promise<unknown> => Promise.all([...this.byThread.values()].map(({ done }) => done));
    await within(drainMs, all());
    for (const { halt } of this.byThread.values()) halt.abort("drain" satisfies Halt);
    await within(HAND_BACK_MS, Promise.all([all(), ...this.polls.map((poll) => poll.stop())]));
  }
}
