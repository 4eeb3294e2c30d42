// Reads the records and the events of runs, whichever process has them.
import { GraphError } from "../../dsl/errors.js";
import { batchAddress, EventReader, type Batch, type RunEvent } from "../../runs/events.js";
import { infoOf, type RunInfo } from "../../runs/info.js";
import { LAST_PLACE, type QueueRow, type RunQueue } from "../../runs/queue.js";
import { Watcher, type Subscription } from "../../runs/watcher.js";
import type { Codec } from "../../saving/codec.js";
import { unescapeName } from "../../saving/names.js";
import { stored } from "../../saving/storage.js";
import type { CheckpointerParts } from "../../threads/checkpointer.js";

const RUN_POLL_MS = 50;
const THREAD_POLL_MS = 250;
const BATCHES_AT_ONCE = 16;
const SETTLING_WAITS = 10;

function deleted(): GraphError {
  return new GraphError("storage", "The run's thread has been deleted");
}

export class Followers {
  readonly runs: Watcher;
  readonly threads: Watcher;
  private readonly parts: CheckpointerParts;
  private readonly queue: RunQueue;
  private readonly codecOf: (graph: string) => Codec;
  private isClosed = false;

  constructor(
    parts: CheckpointerParts,
    queue: RunQueue,
    codecOf: Followers["codecOf"],
    isLocal: (run: string) => boolean,
  ) {
    this.parts = parts;
    this.queue = queue;
    this.codecOf = codecOf;
    this.runs = new Watcher((ids) => queue.marksOfRuns(ids), RUN_POLL_MS, isLocal);
    this.threads = new Watcher((names) => queue.marksOfThreads(names), THREAD_POLL_MS);
  }

  async read(id: string): Promise<RunInfo | undefined> {
    const row = /^[\da-f-]{36}$/.test(id) ? await this.rowOf(id) : undefined;
    return row && this.infoOf(row);
  }

  /** The runs of a thread by their numbers, the later first. */
  async list(thread: string, { from = 1, to = LAST_PLACE, limit = 20 } = {}): Promise<RunInfo[]> {
    const { name } = this.parts.logOf(thread);
    const within = (place: number): number => Math.max(0, Math.min(place, LAST_PLACE));
    const rows = await stored("list the runs", () => this.queue.list(name, within(from), within(to), limit));
    return Promise.all(rows.map((row) => this.infoOf(row)));
  }

  /** Every event of a run from its first, or only `ended` if they have expired. It just returns when `signal` aborts. */
  async *events({ id, graph }: Pick<RunInfo, "id" | "graph">, signal: AbortSignal): AsyncGenerator<RunEvent, void> {
    const reader = new EventReader(this.codecOf(graph));
    const { subscription, leave } = this.runs.subscribe(id, signal);
    try {
      for (let seen = 0; this.goesOn(signal);) {
        const told = subscription.batches.shift();
        if (told) {
          if (told.seq > seen + 1) subscription.isStale = true;
          if (told.seq === seen + 1) yield* (seen++, reader.read(JSON.parse(told.text) as Batch));
        } else if (subscription.isStale) {
          const row = await this.freshRow(id, subscription);
          if (row.isExpired && seen === 0) seen = row.batches;
          for (; seen < row.batches && !signal.aborted;)
            for (const batch of await this.batchesAfter(id, seen)) yield* (seen++, reader.read(batch));
          if (row.isOver && !signal.aborted) return yield reader.ended(await this.infoOf(row));
        } else await subscription.news();
      }
    } finally {
      leave();
    }
  }

  /** The record of a run once it is over, or nothing if `signal` aborts first. */
  async ended(id: string, signal: AbortSignal): Promise<RunInfo | undefined> {
    const { subscription, leave } = this.runs.subscribe(id, signal);
    try {
      while (this.goesOn(signal)) {
        subscription.batches.length = 0;
        const row = subscription.isStale ? await this.freshRow(id, subscription) : await subscription.news();
        if (row?.isOver) return await this.infoOf(row);
      }
      return undefined;
    } finally {
      leave();
    }
  }

  /** Each run of a thread after the one with this number, in order, as it is queued. The thread need not exist yet. */
  async *queued(thread: string, after: number, signal: AbortSignal): AsyncGenerator<RunInfo, void> {
    const { subscription, leave } = this.threads.subscribe(this.parts.logOf(thread).name, signal);
    try {
      let lastId: string | undefined;
      for (let last = after; this.goesOn(signal);) {
        if (!subscription.isStale) await subscription.news();
        else {
          subscription.isStale = false;
          const runs = await this.list(thread, { from: last, to: last + BATCHES_AT_ONCE });
          // A thread that is made again numbers its runs from 1, and a follower would pass them over.
          const known = last > 0 ? runs.pop() : undefined;
          if (last > 0 && (known?.number !== last || known.id !== (lastId ?? known.id))) throw deleted();
          lastId = (runs[0] ?? known)?.id;
          subscription.isStale ||= runs.length === BATCHES_AT_ONCE;
          last += runs.length;
          yield* runs.reverse();
        }
      }
    } finally {
      leave();
    }
  }

  /** Gives the followers of the runs that have just ended here a moment to read that. */
  async settled(): Promise<void> {
    for (let waits = 0; waits < SETTLING_WAITS && this.runs.isFollowed; waits++)
      await new Promise((resolve) => setTimeout(resolve, RUN_POLL_MS));
  }

  close(): void {
    this.isClosed = true;
    this.runs.close();
    this.threads.close();
  }

  private goesOn(signal: AbortSignal): boolean {
    if (this.isClosed && !signal.aborted)
      throw new GraphError("storage", "The runner is closed; the run goes on, and attach finds it");
    return !signal.aborted;
  }

  private rowOf(id: string): Promise<QueueRow | undefined> {
    return stored("read a run", () => this.queue.read(id));
  }

  private async freshRow(id: string, subscription: Subscription): Promise<QueueRow> {
    subscription.isStale = false;
    const row = await this.rowOf(id);
    if (!row) throw deleted();
    return row;
  }

  private async batchesAfter(id: string, seen: number): Promise<Batch[]> {
    const rows = await stored("read the events of a run", () => this.queue.batches(id, seen, BATCHES_AT_ONCE));
    if (rows[0]?.seq !== seen + 1) throw new GraphError("storage", "The run's events are no longer kept");
    const open = rows.map(({ seq, data }) =>
      this.parts.envelope.open(data, batchAddress(id, seq), "A batch of events"),
    );
    return (await Promise.all(open)) as unknown as Batch[];
  }

  private infoOf(row: QueueRow): Promise<RunInfo> {
    return infoOf(this.parts.envelope, this.codecOf(unescapeName(row.graph)), row);
  }
}
