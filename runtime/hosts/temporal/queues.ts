// A worker's activities of one call share a queue of model calls, so that a fan-out shares its writes to the ledger.
import { inBackground } from "../../engine/timers.js";
import { ModelCallQueue } from "../../usage/queue.js";
import { CallLedger } from "./ledger.js";
import type { TemporalRecords, TemporalRun } from "./records.js";

/** How long a queue is kept for the call's next activity. */
const IDLE_MS = 60_000;

export class Queues {
  private readonly records: TemporalRecords;
  private readonly byCall = new Map<string, { queue: ModelCallQueue; users: number; timer?: NodeJS.Timeout }>();

  constructor(records: TemporalRecords) {
    this.records = records;
  }

  async using<T>(call: TemporalRun, work: (queue: ModelCallQueue) => Promise<T>): Promise<T> {
    const entry = this.byCall.get(call.id) ?? {
      queue: new ModelCallQueue(new CallLedger(this.records, call)),
      users: 0,
    };
    this.byCall.set(call.id, entry);
    clearTimeout(entry.timer);
    entry.users++;
    try {
      return await work(entry.queue);
    } finally {
      if (--entry.users === 0) entry.timer = inBackground(setTimeout(() => this.byCall.delete(call.id), IDLE_MS));
    }
  }
}
