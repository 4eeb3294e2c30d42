import type { Json } from "../dsl/saved.js";
import { diff } from "../saving/patch.js";
import type { Ledger } from "../usage/ledger.js";
import { hasBegun, type Document } from "./document.js";
import type { HeldLease, RowListener } from "./lease.js";
import type { Loaded, Log, RowKind } from "./log.js";
import { summaryOf } from "./summary.js";
import { indexTime, type Label } from "./thread-index.js";

/**
 * A whole document is written once the rows that lead to it weigh this many times as much. So loading reads at most a
 * constant times the state, and whole documents add at most a fraction to what the differences take.
 */
const HEAVIEST_CHAIN = 3;
const LIGHTEST_CHAIN = 16_384;

/** Adds documents to a thread's log, one at a time. */
export class Writer {
  /** The row that the next one builds on. */
  head: { seq: number; document: Json; time?: number } | undefined;
  newest: number;
  /** It goes into every document, so that writing an earlier one again refunds nothing. */
  ledger: Ledger | undefined;
  /** Metadata that goes with the next row. */
  labels: Label[] = [];
  onRow: RowListener | undefined;
  /** Whether the index has been told that the thread is `pending`, which holds until it is told otherwise. */
  private isShownPending = false;
  private weight: number;
  private weighAt: number;
  private unreadFor: number;
  /** The `step` row of the step that is under way. */
  private step: number | undefined;
  /** What the next row `follows`. */
  private last: number | undefined;
  readonly origin: number;
  private readonly log: Log;
  private readonly lease: HeldLease;

  constructor(log: Log, lease: HeldLease, from: Loaded | undefined, newest: number) {
    this.log = log;
    this.lease = lease;
    this.origin = from?.entry.origin ?? crypto.getRandomValues(new Uint32Array(1))[0]!;
    this.head = from;
    this.newest = newest;
    this.ledger = (from?.document as Document | undefined)?.usage;
    this.weight = from?.weight ?? 0;
    this.weighAt = from?.weighAt ?? LIGHTEST_CHAIN;
    this.unreadFor = (from?.unreadFor ?? 0) + 1;
    this.step = from?.seq !== newest ? undefined : from.entry.kind === "step" ? from.seq : from.entry.replaces;
    this.last = from?.entry.kind === "progress" ? from.entry.follows : from?.seq;
  }

  /** Makes the next row the first of a branch that builds on nothing. */
  startOver(): void {
    this.head = this.step = undefined;
    this.last = 0;
  }

  /**
   * `isSameStep` says that the state is still that of the last `step` row. This row then takes its place in the
   * history, unless it holds work: the start of the step stays, to branch from.
   */
  async write(kind: RowKind, given: Json, isSameStep: boolean): Promise<void> {
    this.onRow?.onBegin?.();
    const document = this.ledger ? { ...(given as Document), usage: this.ledger } : given;
    let base = this.head;
    if (base && this.weight > this.weighAt) {
      this.weighAt = HEAVIEST_CHAIN * JSON.stringify(document).length + LIGHTEST_CHAIN;
      if (this.weight > this.weighAt) base = undefined;
    }
    const seq = this.newest + 1;
    const patch = diff(base?.document, document) ?? { o: {} };
    const mayReplace = kind !== "step" && isSameStep && this.step !== undefined;
    const replaces = mayReplace && !(document as Document).frame.tasks.some(hasBegun) ? this.step : undefined;
    const time = Date.now();
    const { origin, last: follows } = this;
    const row = await this.log.seal(seq, { kind, parent: base?.seq, replaces, patch, origin, time, follows });
    const isPending = (document as Document).status === "pending";
    if (this.log.storage.index && !(isPending && this.isShownPending))
      row.summary = { ...(await summaryOf(this.log, document as Document, indexTime(time))), labels: this.labels };
    this.onRow?.({ seq, kind, document: document as Document, parent: this.head?.seq });
    await this.lease.write([row]);
    this.isShownPending = isPending;
    this.labels = [];
    this.weight = (base ? this.weight : 0) + row.data.length;
    // A state that has shrunk is due for a whole document sooner, so it is weighed again as the chain doubles.
    this.weighAt = Math.min(this.weighAt, 2 * this.weight + LIGHTEST_CHAIN);
    this.head = { seq, document, time };
    this.newest = seq;
    this.step = kind === "step" ? seq : replaces;
    if (kind !== "progress") this.last = seq;
    if (!base) this.unreadFor = 0;
    const { log, weight, weighAt, unreadFor } = this;
    if (this.lease.isDurable) log.heads?.keep(log.name, row, document as Document, { weight, weighAt, unreadFor });
  }
}
