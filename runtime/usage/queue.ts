// Model calls wait here for their turn. All that has come in since the last change to the ledger shares the next.
import { Refusal } from "../dsl/errors.js";
import type { UsageKeeper } from "../engine/meter.js";
import { inBackground } from "../engine/timers.js";
import { awaitedBy, caps, decide, type ModelRequest, type Reservation } from "./budgets.js";
import { chargeCall, countCall, draftOf, type Charge, type Ledger } from "./ledger.js";

/** A refusal fails the run and stops the calls under way, which are paid for. So it gives them this long to end. */
export const REFUSAL_PATIENCE_MS = 30_000;
/** A call that takes longer, such as a stream that nobody reads, counts as cut off and holds no other back. */
const LONGEST_CALL_MS = 600_000;

export interface LedgerChange {
  /** The very one that was given, if nothing has changed. */
  ledger: Ledger | undefined;
  /** The calls under way in this process. */
  open: Reservation[];
}

/** Where the ledger of a call is kept. */
export interface LedgerStorage {
  /** Applies `change` to the latest ledger and the calls under way in other processes. It may have to try again. */
  update<T extends LedgerChange>(change: (ledger: Ledger | undefined, others: readonly Reservation[]) => T): Promise<T>;
  /** Replaces the ledger at once. Only one that is neither saved nor shared has this. */
  set?: ((ledger: Ledger) => void) | undefined;
  /** Settles once every update so far is durable. */
  saved(): Promise<void> | undefined;
  /** How soon a call that waits is worth another look. */
  readonly pollMs: number;
  /** How often other processes must hear that this one still has its calls under way. */
  readonly renewMs?: number;
}

/** For a call that runs in this process alone. */
export function threadLedger(thread: UsageKeeper | undefined): LedgerStorage {
  let ledger = thread?.ledger as Ledger | undefined;
  let saving: Promise<void> | undefined;
  return {
    async update(change) {
      const result = change(ledger, []);
      if (result.ledger !== ledger) saving = thread?.saveLedger(result.ledger!);
      ledger = result.ledger;
      return result;
    },
    set: thread ? undefined : (next) => void (ledger = next),
    saved: () => saving,
    pollMs: 1000,
  };
}

interface Waiter {
  resolve: () => void;
  reject: (error: unknown) => void;
}

/** Requests that get the same decision, so that only the first need be looked at. */
interface Line {
  requests: Set<ModelRequest>;
  refusedAt?: number;
}

interface Batch extends LedgerChange {
  started: ModelRequest[];
  refused: [ModelRequest, problem: string][];
}

type Edit = (draft: Ledger) => void;

function uncounting({ reservation, isRepeat }: ModelRequest): Edit {
  return (draft) => countCall(draft, reservation.keys, -1, isRepeat);
}

export class ModelCallQueue {
  /** As it was last seen. */
  ledger: Ledger | undefined;
  private readonly storage: LedgerStorage;
  private readonly lines = new Map<string, Line>();
  /** The requests that have had no answer yet. */
  private readonly waiters = new Map<ModelRequest, Waiter & { line: Line }>();
  /** The calls that are counted and not over, each with when it began. */
  private readonly open = new Map<ModelRequest, number>();
  private edits: Edit[] = [];
  /** Those who wait for the next batch to be saved. */
  private listeners: Waiter[] = [];
  private isDue = false;
  private isBusy = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(storage: LedgerStorage, ledger?: Ledger) {
    this.storage = storage;
    this.ledger = ledger;
  }

  /** Resolves once the call is saved and may leave. Rejects with a `Refusal` if a budget is spent. */
  start(request: ModelRequest): Promise<void> {
    const name = JSON.stringify([request.budgets, request.reservation, request.isInner, request.isRepeat]);
    const line = this.lines.get(name) ?? { requests: new Set() };
    this.lines.set(name, line);
    line.requests.add(request);
    this.wake();
    return new Promise((resolve, reject) => this.waiters.set(request, { resolve, reject, line }));
  }

  /** A call that has not left is taken back. One that has stays unfinished, and holds no other back. */
  cancel(request: ModelRequest, reason: unknown): void {
    const waiter = this.answer(request);
    if (this.open.delete(request) && waiter) this.uncount(request);
    waiter?.reject(reason);
    this.wake();
  }

  /** Counts a call that no budget can refuse, if nothing need be saved first. Gives whether it has. */
  startAtOnce({ reservation, isRepeat }: ModelRequest): boolean {
    return this.editAtOnce((draft) => countCall(draft, reservation.keys, 1, isRepeat));
  }

  finish(request: ModelRequest, charge: Charge): Promise<void> | undefined {
    return this.end(request, (draft) => chargeCall(draft, request.reservation.keys, charge));
  }

  /** For a call that was let through and has not left. */
  takeBack(request: ModelRequest): Promise<void> | undefined {
    return this.end(request, uncounting(request));
  }

  private end(request: ModelRequest, edit: Edit): Promise<void> | undefined {
    this.open.delete(request);
    if (this.waiters.size === 0 && this.editAtOnce(edit)) return undefined;
    this.edits.push(edit);
    return this.sync();
  }

  private editAtOnce(edit: Edit): boolean {
    if (this.isBusy || !this.storage.set) return false;
    edit((this.ledger = draftOf(this.ledger)));
    this.storage.set(this.ledger);
    return true;
  }

  /** Saves what there is to save, and brings `ledger` up to date. */
  sync(): Promise<void> {
    this.wake();
    return new Promise((resolve, reject) => this.listeners.push({ resolve, reject }));
  }

  private uncount(request: ModelRequest): void {
    this.edits.push(uncounting(request));
    this.isDue = true;
  }

  private answer(request: ModelRequest): Waiter | undefined {
    const waiter = this.waiters.get(request);
    this.waiters.delete(request);
    waiter?.line.requests.delete(request);
    return waiter;
  }

  private wake(): void {
    this.isDue = true;
    if (this.isBusy) return;
    this.isBusy = true;
    clearTimeout(this.timer);
    queueMicrotask(() => void this.work());
  }

  private async work(): Promise<void> {
    while (this.isDue) {
      const { edits, listeners } = this;
      [this.edits, this.listeners, this.isDue] = [[], [], false];
      for (const [request, began] of this.open) {
        if (Date.now() - began < LONGEST_CALL_MS) break;
        this.open.delete(request);
      }
      // Taken with the edits, so that a call that finishes meanwhile keeps its reservation until it is charged.
      const open = Array.from(this.open.keys(), ({ reservation }) => reservation);
      const fail = (error: unknown): void => {
        for (const { reject } of listeners) reject(error);
        for (const request of this.waiters.keys()) this.cancel(request, error);
      };
      try {
        const batch = await this.storage.update((ledger, others) => this.batchOf(ledger, edits, open, others));
        this.adopt(batch);
        Promise.resolve(this.storage.saved()).then(() => this.announce(batch, listeners), fail);
      } catch (error) {
        fail(error);
      }
    }
    this.isBusy = false;
    const { pollMs, renewMs } = this.storage;
    if (this.lines.size > 0 && this.waiters.size > 0) this.timer = setTimeout(() => this.wake(), pollMs);
    else if (renewMs && this.open.size > 0) this.timer = inBackground(setTimeout(() => this.wake(), renewMs));
  }

  private batchOf(
    ledger: Ledger | undefined,
    edits: Edit[],
    own: Reservation[],
    others: readonly Reservation[],
  ): Batch {
    const draft = draftOf(ledger);
    for (const edit of edits) edit(draft);
    const open = [...others, ...own];
    const batch: Batch = { ledger, open: [], started: [], refused: [] };
    for (const line of this.lines.values()) {
      for (const request of line.requests) {
        const decision = decide(draft, open, request);
        if (decision === "wait") break;
        if (decision === "start") {
          countCall(draft, request.reservation.keys, 1, request.isRepeat);
          open.push(request.reservation);
          batch.started.push(request);
          continue;
        }
        const isPatient = Date.now() - (line.refusedAt ??= Date.now()) < REFUSAL_PATIENCE_MS;
        if (isPatient && awaitedBy(request, open, decision.key).length > 0) break;
        batch.refused.push([request, decision.problem]);
      }
    }
    return {
      ...batch,
      open: open.slice(others.length),
      ...(edits.length + batch.started.length > 0 && { ledger: draft }),
    };
  }

  private adopt({ ledger, started, refused }: Batch): void {
    this.ledger = ledger;
    for (const request of started) {
      if (this.waiters.get(request)?.line.requests.delete(request)) this.open.set(request, Date.now());
      else this.uncount(request);
    }
    for (const [request] of refused) this.waiters.get(request)?.line.requests.delete(request);
    for (const [name, { requests }] of this.lines) if (requests.size === 0) this.lines.delete(name);
  }

  private announce({ started, refused }: Batch, listeners: Waiter[]): void {
    for (const { resolve } of listeners) resolve();
    for (const request of started) {
      this.answer(request)?.resolve();
      // Under no budget, nothing waits for it.
      if (!caps(request.budgets)) this.open.delete(request);
    }
    for (const [request, problem] of refused) this.answer(request)?.reject(new Refusal(problem));
  }
}
