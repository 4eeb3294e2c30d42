// The ledger of a call, as its workers share it. It starts as the thread's, and each turn copies it back to the thread.
import { setTimeout } from "node:timers/promises";
import { randomId } from "../../engine/attempt.js";
import { same } from "../../saving/patch.js";
import type { LedgerRow } from "../../storage/postgres/ledgers.js";
import type { Document } from "../../threads/document.js";
import type { Reservation } from "../../usage/budgets.js";
import type { Ledger } from "../../usage/ledger.js";
import type { LedgerChange, LedgerStorage } from "../../usage/queue.js";
import type { TemporalRecords, TemporalRun } from "./records.js";
import { taken } from "./task-lease.js";

/** The keys of this type are stored. */
interface SharedLedger {
  ledger: Ledger | undefined;
  /** The model calls that each worker has under way. Past `until`, it is taken for dead, and they for cut off. */
  workers: Record<string, { open: Reservation[]; until: number; stamp: string }>;
  /** The turn that is ending the call. What is counted while it stands would never reach the thread. */
  closedAt?: number | undefined;
}

/** A worker's entry outlasts any outage that it waits out, since its stamp tells whether a write was made. */
const KEPT_MS = 300_000;
const SHORTEST_HOLD_MS = 1000;

export class CallLedger implements LedgerStorage {
  readonly pollMs = 50;
  readonly renewMs: number;
  private readonly records: TemporalRecords;
  private readonly call: TemporalRun;
  private readonly worker = randomId();
  private readonly holdMs: number;
  /** The thread's ledger, which stands until the first write. */
  private atStart: { ledger: Ledger | undefined } | undefined;

  constructor(records: TemporalRecords, call: TemporalRun) {
    this.records = records;
    this.call = call;
    this.holdMs = Math.max(records.parts.leaseMs, SHORTEST_HOLD_MS);
    this.renewMs = Math.min(this.holdMs / 4, KEPT_MS);
  }

  saved(): undefined {}

  update<T extends LedgerChange>(change: (ledger: Ledger | undefined, others: Reservation[]) => T): Promise<T> {
    const { worker, holdMs } = this;
    let last: { stamp: string; result: T } | undefined;
    const attempt = (shared: SharedLedger, { now, turn, ended }: LedgerRow): [T, SharedLedger?] => {
      const { [worker]: own, ...rest } = shared.workers;
      // The last write was made, and only its reply was lost.
      if (last && own?.stamp === last.stamp) return [last.result];
      const others = Object.entries(rest).filter(([, { until }]) => until + KEPT_MS > now);
      const result = change(
        shared.ledger,
        others.flatMap(([, { open, until }]) => (until > now ? open : [])),
      );
      const { ledger, open } = result;
      const isDue = open.length > 0 && (own?.until ?? 0) - now < holdMs * 0.8;
      const isClosed = ended || (shared.closedAt ?? -1) >= turn;
      if (ledger === shared.ledger && (isClosed || (same(own?.open ?? [], open) && !isDue))) return [result];
      if (isClosed) throw taken();
      last = { stamp: randomId(), result };
      const workers = { ...Object.fromEntries(others), [worker]: { open, until: now + holdMs, stamp: last.stamp } };
      return [result, { ledger, workers }];
    };
    return this.records.retrying(() => this.swap(attempt));
  }

  /** Gives the ledger as it will stay. */
  close(): Promise<Ledger | undefined> {
    return this.swap((shared) => [
      shared.ledger,
      { ...shared, closedAt: Math.max(this.call.turn, shared.closedAt ?? 0) },
    ]);
  }

  /** A turn that was to end the call may be lost after it has closed the ledger, and is then taken again. */
  reopen(): Promise<void> {
    return this.swap(({ closedAt, ...shared }) => (closedAt === this.call.turn ? [undefined, shared] : [undefined]));
  }

  /** `attempt` gives its result, and what to write, if anything. It runs again whenever another worker has written first. */
  private async swap<T>(attempt: (shared: SharedLedger, row: LedgerRow) => [T, SharedLedger?]): Promise<T> {
    const { records, call } = this;
    const address = `ledger ${call.id}`;
    for (let tries = 1; ; tries++) {
      const row = await records.ledgers.read(call.id);
      if (!row) throw taken();
      const shared = row.data
        ? await records.unseal<SharedLedger>(row.data, address)
        : { ledger: await this.first(), workers: {} };
      const [result, next] = attempt(shared, row);
      if (!next || row.ended) return result;
      if (await records.ledgers.swap(call.id, row.version, await records.seal(next, address))) return result;
      await setTimeout(Math.random() * Math.min(tries * 2, this.pollMs));
    }
  }

  private async first(): Promise<Ledger | undefined> {
    this.atStart ??= { ledger: ((await this.records.head(this.call)).loaded.document as Document).usage };
    return this.atStart.ledger;
  }
}
