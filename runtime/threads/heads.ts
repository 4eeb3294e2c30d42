// The newest checkpoints of the threads that a checkpointer has used last. A head is kept as JSON, which no caller or node
// ever holds, so each call builds values of its own from it. It counts only while the storage has the very row that it came from.
import type { Json } from "../dsl/saved.js";
import { detached, footprint, footprintAfter } from "../saving/footprint.js";
import type { Document, Pairs } from "./document.js";
import type { Row } from "./storage.js";

export const USUAL_CACHE_BYTES = 64_000_000;
/** Rows that weigh less together are about as quick to read again. */
const LIGHTEST_KEPT = 8192;
/** What an entry takes beside its contents. */
const OVERHEAD = 1024;

/** What is known of the rows that lead to a checkpoint. */
export interface Chain {
  /** Their bytes. */
  weight: number;
  /** Up to this weight, no whole document is due. */
  weighAt?: number | undefined;
  /** How many calls have built on them since they were last read. */
  unreadFor?: number | undefined;
}

export class Head {
  readonly seq: number;
  readonly chain: Chain;
  readonly bytes: number;
  private readonly data: Uint8Array;
  /** graphc never changes the JSON of a field once its call has come to rest, so all users share it. */
  private readonly fields: Map<string, { json: Json; bytes: number }>;
  /** A running frame shares parts of the rest of its document, so each user gets a copy. */
  private readonly rest: string;
  /** The most that the state has taken since `weighAt` was worked out. */
  readonly peak: number;

  constructor({ seq, data }: Row, document: Document, chain: Chain, earlier: Head | undefined) {
    this.seq = seq;
    this.data = new Uint8Array(data);
    this.rest = JSON.stringify({ ...document, frame: { ...document.frame, state: [] } });
    this.fields = new Map();
    let size = 2 * this.rest.length;
    for (const [field, json] of document.frame.state) {
      const known = earlier?.fields.get(field);
      const bytes = known ? footprintAfter(known.json, known.bytes, json) : footprint(json);
      this.fields.set(field, { json, bytes });
      size += bytes;
    }
    this.bytes = size + data.length + OVERHEAD;
    // A document that has shrunk must be weighed again, since a whole one may be due sooner.
    const mayHaveShrunk = !earlier || size < 0.75 * earlier.peak;
    this.peak = mayHaveShrunk ? size : Math.max(size, earlier.peak);
    this.chain = mayHaveShrunk ? { ...chain, weighAt: undefined } : chain;
  }

  /** Lets go of all that `bytes` does not count. */
  detach(earlier: Head | undefined): void {
    for (const [field, kept] of this.fields) kept.json = detached(kept.json, earlier?.fields.get(field)?.json);
  }

  /** A row names its thread's origin, its parent and its time, so no other checkpoint has the same bytes. */
  isOf(row: Row): boolean {
    const { data } = this;
    if (row.seq !== this.seq || row.data.length !== data.length) return false;
    for (let at = 0; at < data.length; at++) if (data[at] !== row.data[at]) return false;
    return true;
  }

  document(): Document {
    const document = JSON.parse(this.rest) as Document;
    document.frame.state = [...this.fields].map(([field, { json }]): Pairs<Json>[number] => [field, json]);
    return document;
  }
}

export class Heads {
  /** By the thread's name, with the one that was used last at the end. */
  private readonly heads = new Map<string, Head>();
  private bytes = 0;
  private mostBytes: number;

  constructor(mostBytes: number) {
    this.mostBytes = mostBytes;
  }

  get(thread: string): Head | undefined {
    const head = this.heads.get(thread);
    if (head && this.heads.delete(thread)) this.heads.set(thread, head);
    return head;
  }

  /** `row` is durable. A `pending` document is not kept, since its call goes on to use it up. */
  keep(thread: string, row: Row, document: Document, chain: Chain): void {
    if (document.status === "pending") return;
    const earlier = this.heads.get(thread);
    this.forget(thread);
    if (this.mostBytes === 0 || chain.weight < LIGHTEST_KEPT) return;
    const head = new Head(row, document, chain, earlier);
    if (head.bytes > this.mostBytes) return;
    head.detach(earlier);
    this.heads.set(thread, head);
    this.bytes += head.bytes;
    for (const oldest of this.heads.keys()) {
      if (this.bytes <= this.mostBytes) break;
      this.forget(oldest);
    }
  }

  forget(thread: string): void {
    this.bytes -= this.heads.get(thread)?.bytes ?? 0;
    this.heads.delete(thread);
  }

  close(): void {
    this.heads.clear();
    this.bytes = this.mostBytes = 0;
  }
}
