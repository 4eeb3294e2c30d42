import { GraphError, show } from "../dsl/errors.js";
import { randomId } from "../engine/attempt.js";
import type { Execution } from "../engine/execution.js";
import type { Task } from "../engine/frame.js";
import { inBackground, LONGEST_TIMER } from "../engine/timers.js";
import { stored } from "../saving/storage.js";
import type { Document } from "./document.js";
import type { Log, RowKind } from "./log.js";
import type { Row, ThreadStorage } from "./storage.js";

export type LeaseStorage = Pick<ThreadStorage, "claim" | "write" | "release">;
type Named = Pick<Log, "id" | "name">;

/** For each storage, the owners whose calls have ended and whose leases could not be given up, with their threads. */
const abandoned = new WeakMap<LeaseStorage, Map<string, string>>();

/** How long a write that is under way stands in for renewals. Past this, its connection may have gone silent. */
const PATIENCE_MS = 2000;

/** What the code that saves a run needs of a lease. */
export type HeldLease = Pick<Lease, "write" | "onRow"> & { isDurable?: true };

export interface RowListener {
  /** Hears of a row of the call's own, at the moment that it is handed to the storage. */
  (row: { seq: number; kind: RowKind; document: Document; parent: number | undefined }): void;
  /** A task has finished, and the next row to be begun has its work. */
  onTask?(execution: Execution, task: Task): void;
  /** What the next row holds is now fixed. */
  onBegin?(): void;
}

export function busy(thread: string): GraphError {
  return new GraphError("thread-busy", `Another call is using the thread ${show(thread)}`);
}

/** One caller's hold on a thread. It renews itself, and every write checks it. */
export class Lease {
  /** A row that it has written is in the storage. A host's stand-in may only collect rows. */
  readonly isDurable = true;
  /** Called when a renewal finds that another caller has the thread. */
  onLost: ((error: GraphError) => void) | undefined;
  /** While this says so, the lease is left to lapse. */
  isIdle: (() => boolean) | undefined;
  declare onRow?: RowListener | undefined;
  /** Work that outlasts the call. The thread is held until it is done. */
  lingering: Promise<void> | undefined;
  private timer: ReturnType<typeof setInterval> | undefined;
  private readonly owner = randomId();
  private readonly storage: LeaseStorage;
  private readonly log: Named;
  private readonly ms: number;
  private regaining: Promise<void> | undefined;
  private isReleased = false;
  private writesUnderWay = 0;
  private lastWriteBegan = 0;

  private constructor(storage: LeaseStorage, log: Named, ms: number) {
    this.storage = storage;
    this.log = log;
    this.ms = ms;
  }

  /** Holds a thread for as long as `work` takes. */
  static async hold<T>(storage: LeaseStorage, log: Named, ms: number, work: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = new Lease(storage, log, ms);
    if (!(await stored(`claim the thread ${show(log.id)}`, () => lease.claim()))) throw busy(log.id);
    lease.keepUp();
    try {
      return await work(lease);
    } finally {
      lease.onLost = lease.isIdle = undefined;
      if (lease.lingering) void lease.lingering.then(() => lease.release());
      else await lease.release();
    }
  }

  private keepUp(): void {
    this.timer = inBackground(setInterval(() => this.renew(), Math.min(this.ms / 3, LONGEST_TIMER)));
  }

  private letLapse(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  /** Takes up a lease that was left to lapse, and fails if another call has had the thread since. */
  regain(): Promise<void> | undefined {
    if (!this.timer && !this.isReleased) {
      this.keepUp();
      this.regaining = this.write([]).then(() => (this.regaining = undefined));
    }
    return this.regaining;
  }

  private async claim(): Promise<boolean> {
    const { storage, log, ms } = this;
    const owners = abandoned.get(storage);
    for (const [owner, thread] of owners ?? []) {
      if (thread !== log.name) continue;
      await storage.release(thread, owner);
      owners!.delete(owner);
    }
    try {
      return await storage.claim(log.name, this.owner, ms);
    } catch (error) {
      // The claim may have been made, and only its reply lost.
      this.abandon();
      throw error;
    }
  }

  private renew(): void {
    if (this.isIdle?.()) return this.letLapse();
    // Every write renews the lease. More of them would pile up on a slow storage, and could starve a save.
    if (this.writesUnderWay > 0 && performance.now() - this.lastWriteBegan < PATIENCE_MS) return;
    // A renewal that fails for another reason is tried again, and a storage that stays down fails the next save.
    void this.write([]).catch((error: GraphError) => error.code === "thread-busy" && this.onLost?.(error));
  }

  /** The work is saved or has failed already, so a failure here is not the caller's concern. */
  private async release(): Promise<void> {
    this.isReleased = true;
    this.letLapse();
    try {
      await this.storage.release(this.log.name, this.owner);
    } catch {
      this.abandon();
    }
  }

  /** Lets this process use the thread as soon as the storage is back. Others wait for the lease to lapse. */
  private abandon(): void {
    const { storage, log, owner, ms } = this;
    const owners = abandoned.get(storage) ?? new Map<string, string>();
    abandoned.set(storage, owners.set(owner, log.name));
    inBackground(setTimeout(() => owners.delete(owner), Math.min(ms, LONGEST_TIMER)));
  }

  async write(rows: readonly Row[], dropBelow?: number): Promise<void> {
    const { storage, log, owner, ms } = this;
    this.writesUnderWay++;
    this.lastWriteBegan = performance.now();
    try {
      if (await stored(`save the thread ${show(log.id)}`, () => storage.write(log.name, owner, ms, rows, dropBelow)))
        return;
    } finally {
      this.writesUnderWay--;
    }
    throw new GraphError(
      "thread-busy",
      `This call's lease on the thread ${show(log.id)} has lapsed, and another call has taken it`,
    );
  }
}
