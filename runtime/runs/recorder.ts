// Saves one start of a run. Its rows and the events that tell of them go in one transaction, and a follower hears of an event
// only once it is durable, so no crash makes one that was seen untrue or gives its number to another.
import type { Envelope } from "../saving/envelope.js";
import type { Row } from "../threads/storage.js";
import type { EventSink } from "./event-log.js";
import { batchAddress } from "./events.js";
import type { Ending, Hold, Progress, QueueRow, RunQueue } from "./queue.js";

/** Tokens that come within this time of a save share the next. */
const BATCH_MS = 40;

/** The waits before a save is tried again. */
const RETRY_MS = [50, 200, 500, 1000];

export interface RecorderListener {
  /** `text` is the JSON of a `Batch`. */
  onBatch(seq: number, text: string): void;
  /** A finished task is durable. */
  onWork(): void;
  /** Nothing more can be saved: the lease is another's, or the database has failed with `cause`. */
  onLost(cause?: unknown): void;
}

export class Recorder {
  /** Set when a task has finished: `unsaved` if the next row has its work, and `durable` if another process has saved that. */
  work: "unsaved" | "durable" | undefined;
  /** The run's own newest row, which may not be saved yet. */
  seq: number | undefined;
  isLost = false;
  private readonly queue: RunQueue;
  private readonly envelope: Envelope;
  private readonly hold: Hold;
  private readonly run: QueueRow;
  private readonly listener: RecorderListener;
  private batches: number;
  private events: string[] = [];
  private rows: Row[] = [];
  private last: Promise<boolean> = Promise.resolve(true);
  private next: Promise<boolean> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private urgentAt = -Infinity;
  private isEnded = false;

  constructor(queue: RunQueue, envelope: Envelope, hold: Hold, run: QueueRow, listener: RecorderListener) {
    this.queue = queue;
    this.envelope = envelope;
    this.hold = hold;
    this.run = run;
    this.listener = listener;
    this.batches = run.batches;
    this.seq = run.seq;
  }

  readonly add: EventSink = (event, isUrgent) => {
    if (this.isEnded || this.isLost) return;
    // What an event holds may change later.
    this.events.push(JSON.stringify(event));
    if (!isUrgent || this.timer) return;
    const flush = (): void => {
      this.urgentAt = performance.now();
      this.write([]).catch(() => {});
    };
    this.timer = setTimeout(flush, Math.max(0, this.urgentAt + BATCH_MS - performance.now()));
  };

  /** Saves these rows and all events so far, and renews the lease. Gives `false` if that is another's. */
  write(rows: readonly Row[]): Promise<boolean> {
    this.rows.push(...rows);
    return (this.next ??= this.after(() => ((this.next = undefined), this.save(undefined))));
  }

  /** Work that lingers may still save its rows after this. */
  end(ending: Ending): Promise<boolean> {
    this.isEnded = true;
    return this.after(() => this.save(ending));
  }

  /** Once a save has failed, what the database holds is not known, and nothing more is written. */
  private after(save: () => Promise<boolean>): Promise<boolean> {
    return (this.last = this.last.then((isHeld) => isHeld && save()));
  }

  private async save(ending: Ending | undefined): Promise<boolean> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { run, seq } = this;
    const time = Date.now();
    const rows = ending ? [] : this.rows.splice(0);
    const hasWorked = this.work === "durable" || (this.work === "unsaved" && (rows.length > 0 || ending !== undefined));
    if (hasWorked) this.work = undefined;
    const text = this.events.length > 0 ? `[${time},[${this.events.splice(0).join()}]]` : undefined;
    try {
      const number = this.batches + 1;
      const data = text && (await this.envelope.seal(text, batchAddress(run.id, number)));
      const batch = data ? { seq: number, data } : undefined;
      if (!(await this.persist({ run, time, rows, seq, batch, hasWorked, ending }))) return this.lose();
    } catch (error) {
      this.lose(error);
      throw error;
    }
    if (text) this.listener.onBatch(++this.batches, text);
    if (hasWorked) this.listener.onWork();
    return true;
  }

  private async persist(progress: Progress): Promise<boolean> {
    for (const ms of RETRY_MS) {
      try {
        return await this.queue.save(this.hold, progress);
      } catch {
        await new Promise((resolve) => setTimeout(resolve, ms));
      }
    }
    return this.queue.save(this.hold, progress);
  }

  private lose(cause?: unknown): false {
    this.isLost = true;
    this.listener.onLost(cause);
    return false;
  }
}
