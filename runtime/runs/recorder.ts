// Saves one start of a run. Its rows and the events that tell of them go in one transaction, and a follower hears of an event
// only once it is durable, so no crash makes one that was seen untrue or gives its number to another.
import type { Envelope } from "../saving/envelope.js";
import type { Row } from "../threads/storage.js";
import type { EventSink } from "./event-log.js";
import { batchAddress } from "./events.js";
import type { Ending, Hold, Progress, QueueRow, RunQueue } from "./queue.js";

/** Tokens that come within this time of a save share the next. */
const BATCH_MS = 40;

/** Events cannot hold a node back, so past this much that waits to be saved, those that nodes stream are left out. */
const MOST_UNSAVED = 32 * 2 ** 20;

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
  private unsavedLength = 0;
  /** The places in `events` from which they wait for the row that has been begun, and for the one after. */
  private waiting = { begun: Infinity, next: Infinity };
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

  get isFull(): boolean {
    return this.unsavedLength > MOST_UNSAVED;
  }

  /** The events from here on tell of work that only the next row to be begun has, and are not saved before that. */
  awaitRow(): void {
    this.waiting.next = Math.min(this.waiting.next, this.events.length);
  }

  beginRow(): void {
    this.waiting = { begun: Math.min(this.waiting.begun, this.waiting.next), next: Infinity };
  }

  readonly add: EventSink = (event, isUrgent) => {
    if (this.isEnded || this.isLost) return;
    // What an event holds may change later.
    const text = JSON.stringify(event);
    this.events.push(text);
    this.unsavedLength += text.length;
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
    if (rows.length > 0) this.waiting.begun = Infinity;
    return (this.next ??= this.after(() => ((this.next = undefined), this.save(undefined))));
  }

  /** Work that lingers may still save its rows after this. */
  end(ending: Ending): Promise<boolean> {
    this.isEnded = true;
    return this.after(() => this.save(ending));
  }

  /** Puts back a run that this start has saved nothing of, with none of its events. */
  putBack(): Promise<boolean> {
    this.takeEvents(true);
    return this.end({ status: "queued", outcome: undefined, expires: 0, releases: true });
  }

  /** Once a save has failed, what the database holds is not known, and nothing more is written. */
  private after(save: () => Promise<boolean>): Promise<boolean> {
    return (this.last = this.last.then((isHeld) => isHeld && save()));
  }

  private async save(ending: Ending | undefined): Promise<boolean> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { run } = this;
    const time = Date.now();
    const rows = ending ? [] : this.rows.splice(0);
    // The record must not name a row that is left for a later save.
    const seq = this.rows.length > 0 ? undefined : this.seq;
    const hasWorked = this.work === "durable" || (this.work === "unsaved" && (rows.length > 0 || ending !== undefined));
    if (hasWorked) this.work = undefined;
    const events = this.takeEvents(ending !== undefined);
    const text = events.length > 0 ? `[${time},[${events.join()}]]` : undefined;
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

  private takeEvents(isLast: boolean): string[] {
    const { begun, next } = this.waiting;
    const events = this.events.splice(0, isLast ? Infinity : Math.min(begun, next));
    this.waiting = { begun: begun - events.length, next: next - events.length };
    for (const { length } of events) this.unsavedLength -= length;
    return events;
  }

  private async persist(progress: Progress): Promise<boolean> {
    for (let tries = 0; ; tries++) {
      try {
        return (await this.queue.save(this.hold, progress)) || (tries > 0 && (await this.hasEnded(progress)));
      } catch (error) {
        if (tries === RETRY_MS.length) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS[tries]));
      }
    }
  }

  /** An ending whose reply was lost has given up the lease itself. */
  private async hasEnded({ ending }: Progress): Promise<boolean> {
    const now = ending && (await this.queue.read(this.run.id));
    return now?.starts === this.run.starts && now.status === ending!.status;
  }

  private lose(cause?: unknown): false {
    this.isLost = true;
    this.listener.onLost(cause);
    return false;
  }
}
