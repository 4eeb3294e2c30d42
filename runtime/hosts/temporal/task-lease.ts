// One activity's hold on a task. The latest attempt at a task owns it, and no write of an earlier one gets through.
import { GraphError } from "../../dsl/errors.js";
import { randomId } from "../../engine/attempt.js";
import type { TaskWrite } from "../../storage/postgres/runs.js";
import type { HeldLease } from "../../threads/lease.js";
import type { Row } from "../../threads/storage.js";
import type { SavedEvent } from "../../runs/saved-events.js";
import type { TemporalRecords, TaskResult } from "./records.js";

/** Events that come within this time share a write. */
const GATHER_MS = 20;

export class TaskLease implements HeldLease {
  onLost: ((error: GraphError) => void) | undefined;
  /** Set once a write has failed or been refused. What the database holds is then not known, and nothing more is written. */
  broken: GraphError | undefined;
  readonly call: string;
  readonly task: number;
  readonly owner = randomId();
  private readonly records: TemporalRecords;
  private readonly signal: AbortSignal;
  private serial = 0;
  private events: SavedEvent[] = [];
  private end: TaskWrite["end"];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(records: TemporalRecords, call: string, task: number, signal: AbortSignal) {
    this.records = records;
    this.call = call;
    this.task = task;
    this.signal = signal;
  }

  emit(event: SavedEvent): void {
    if (this.end) return;
    this.events.push(event);
    this.timer ??= setTimeout(() => void this.write([]).catch((error: GraphError) => this.onLost?.(error)), GATHER_MS);
  }

  /** Makes the next write the task's last, which also saves its outcome and these events. */
  async ending(outcome: TaskResult, events: SavedEvent[]): Promise<void> {
    const sealed = await this.records.seal(outcome, `outcome ${this.call} ${this.task}`);
    clearTimeout(this.timer);
    this.events.push(...events);
    this.end = { status: outcome.error === undefined ? "finished" : "failed", outcome: sealed };
  }

  write(rows: readonly Row[]): Promise<void> {
    const { records, call, task, owner, events, end } = this;
    clearTimeout(this.timer);
    [this.events, this.timer] = [[], undefined];
    const written = this.writing.then(async () => {
      if (this.broken) throw this.broken;
      const write = { serial: ++this.serial, rows, end, events: await records.sealEvents(call, events) };
      // Work that is not saved is done again, so it is worth waiting for the database.
      if (!(await records.retrying(() => records.storage.writeTask(call, task, owner, write), this.signal)))
        throw taken();
    });
    this.writing = written.catch((error: GraphError) => (this.broken ??= error));
    return written;
  }
}

export function taken(): GraphError {
  return new GraphError("thread-busy", "This task has gone to another worker, or its step is over");
}
