import { randomId } from "../engine/attempt.js";
import { GraphError, show } from "../errors.js";
import { stored } from "../saving/storage.js";
import type { Log } from "./log.js";
import type { Row, ThreadStorage } from "./storage.js";

/** One caller's hold on a thread. It renews itself, and every write checks it. */
export class Lease {
  /** Called when a renewal finds that another caller has the thread. */
  onLost: ((error: GraphError) => void) | undefined;
  private readonly owner = randomId();
  private readonly storage: ThreadStorage;
  private readonly log: Log;
  private readonly ms: number;
  private timer: ReturnType<typeof setInterval> | undefined;

  private constructor(storage: ThreadStorage, log: Log, ms: number) {
    this.storage = storage;
    this.log = log;
    this.ms = ms;
  }

  /** Holds a thread for as long as `work` takes. */
  static async hold<T>(storage: ThreadStorage, log: Log, ms: number, work: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = new Lease(storage, log, ms);
    if (!(await stored(`claim the thread ${show(log.id)}`, () => storage.claim(log.name, lease.owner, ms)))) {
      throw new GraphError("thread-busy", `Another call is using the thread ${show(log.id)}`);
    }
    // A renewal that fails for another reason is tried again, and a storage that stays down fails the next save.
    const renew = (): void =>
      void lease.write([]).catch((error: GraphError) => error.code === "thread-busy" && lease.onLost?.(error));
    lease.timer = setInterval(renew, Math.min(ms / 3, 2 ** 31 - 1));
    (lease.timer as { unref?: () => void }).unref?.();
    try {
      return await work(lease);
    } finally {
      clearInterval(lease.timer);
      lease.onLost = undefined;
      // The work is saved or has failed already. A lease that cannot be given up lapses.
      await stored("", () => storage.release(log.name, lease.owner)).catch(() => {});
    }
  }

  async write(rows: readonly Row[], dropBelow?: number): Promise<void> {
    const { storage, log, owner, ms } = this;
    if (await stored(`save the thread ${show(log.id)}`, () => storage.write(log.name, owner, ms, rows, dropBelow)))
      return;
    throw new GraphError(
      "thread-busy",
      `This call's lease on the thread ${show(log.id)} has lapsed, and another call has taken it`,
    );
  }
}
