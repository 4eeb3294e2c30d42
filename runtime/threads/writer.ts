import type { Json } from "../saving/codec.js";
import { diff } from "../saving/patch.js";
import type { Hold } from "./lease.js";
import type { Loaded, Log, RowKind } from "./log.js";

/**
 * A whole document is written once the rows that lead to it weigh this many times as much. So loading reads at most a
 * constant times the state, and whole documents add at most a fraction to what the differences take.
 */
const HEAVIEST_CHAIN = 3;
const LIGHTEST_CHAIN = 16_384;

/** Adds documents to a thread's log, one at a time. */
export class Writer {
  /** The row that the next one builds on. */
  head: { seq: number; document: Json } | undefined;
  private newest: number;
  private weight: number;
  private weighAt = LIGHTEST_CHAIN;
  /** The `step` row of the step that is under way. */
  private step: number | undefined;
  private readonly origin: number;
  private readonly log: Log;
  private readonly lease: Hold;

  constructor(log: Log, lease: Hold, from: Loaded | undefined, newest: number) {
    this.log = log;
    this.lease = lease;
    this.origin = from?.entry.origin ?? crypto.getRandomValues(new Uint32Array(1))[0]!;
    this.head = from;
    this.newest = newest;
    this.weight = from?.weight ?? 0;
    this.step = from?.seq !== newest ? undefined : from.entry.kind === "step" ? from.seq : from.entry.replaces;
  }

  /** `isSameStep` says that the state is still that of the last `step` row, whose place in the history this row takes. */
  async write(kind: RowKind, document: Json, isSameStep: boolean): Promise<void> {
    let base = this.head;
    if (base && this.weight > this.weighAt) {
      this.weighAt = HEAVIEST_CHAIN * JSON.stringify(document).length + LIGHTEST_CHAIN;
      if (this.weight > this.weighAt) base = undefined;
    }
    const seq = this.newest + 1;
    const patch = diff(base?.document, document) ?? { o: {} };
    const replaces = kind !== "step" && isSameStep ? this.step : undefined;
    const row = await this.log.seal(seq, { kind, parent: base?.seq, replaces, patch, origin: this.origin });
    await this.lease.write([row]);
    this.weight = (base ? this.weight : 0) + row.data.length;
    // A state that has shrunk is due for a whole document sooner, so it is weighed again as the chain doubles.
    this.weighAt = Math.min(this.weighAt, 2 * this.weight + LIGHTEST_CHAIN);
    this.head = { seq, document };
    this.newest = seq;
    this.step = kind === "step" ? seq : replaces;
  }
}
