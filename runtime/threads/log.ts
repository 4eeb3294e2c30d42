// A thread is a log. Each row holds either a whole document or its difference from an earlier row, so any row can be
// read back without running a reducer, and a branch is a row whose parent is not the one before it.
import { GraphError, show } from "../errors.js";
import type { Json } from "../saving/codec.js";
import type { Envelope } from "../saving/envelope.js";
import { apply, type Patch } from "../saving/patch.js";
import { stored } from "../saving/storage.js";
import type { Row, ThreadStorage } from "./storage.js";

/**
 * `step` is the start of a step or the end of a run, `rest` is where a call stopped or an edit was made, and `progress`
 * is what finished within a step. The history lists the first two.
 */
export type RowKind = "step" | "rest" | "progress";

export interface Entry {
  kind: RowKind;
  /** The row that `patch` applies to. With none, it is a whole document. */
  parent?: number | undefined;
  /** The `step` row whose place this one takes in the history. */
  replaces?: number | undefined;
  patch: Patch;
}

export interface Loaded {
  seq: number;
  entry: Entry;
  document: Json;
  /** The bytes that had to be read for it. */
  weight: number;
}

export const NEWEST = Number.MAX_SAFE_INTEGER;

/** When the history is read, one document in this many is kept, and the others are made again from it. */
const SPACING = 64;

export class Log {
  /** As the caller knows it. */
  readonly id: string;
  /** As the storage does. */
  readonly name: string;
  private readonly storage: ThreadStorage;
  private readonly envelope: Envelope;

  constructor(id: string, name: string, storage: ThreadStorage, envelope: Envelope) {
    this.id = id;
    this.name = name;
    this.storage = storage;
    this.envelope = envelope;
  }

  async seal(seq: number, { kind, parent, replaces, patch }: Entry): Promise<Row> {
    const text = JSON.stringify([kind, parent ?? null, replaces ?? null, patch]);
    return { seq, data: await this.envelope.seal(text, `${seq} ${this.name}`) };
  }

  private async open({ seq, data }: Row): Promise<Entry> {
    const json = await this.envelope.open(
      data,
      `${seq} ${this.name}`,
      `Checkpoint ${seq} of the thread ${show(this.id)}`,
    );
    const [kind, parent, replaces, patch] = json as [RowKind, number | null, number | null, Patch];
    return { kind, parent: parent ?? undefined, replaces: replaces ?? undefined, patch };
  }

  private page(upTo: number, limit: number): Promise<Row[]> {
    return stored(`read the thread ${show(this.id)}`, () => this.storage.read(this.name, upTo, limit));
  }

  async newest(): Promise<number> {
    return (await this.page(NEWEST, 1))[0]?.seq ?? 0;
  }

  /** Rows from `upTo` down. Pages grow, so that a short chain costs one small read and a long one few. */
  private async *rows(upTo: number): AsyncGenerator<Row, void> {
    for (let [from, limit] = [upTo, 32]; ; limit = Math.min(limit * 4, 2048)) {
      const rows = await this.page(from, limit);
      yield* rows;
      if (rows.length < limit) return;
      from = rows.at(-1)!.seq - 1;
    }
  }

  private missing(seq: number): GraphError {
    return new GraphError(
      "storage",
      `Checkpoint ${seq} of the thread ${show(this.id)} is missing, and a later one builds on it`,
    );
  }

  /** The document of one row, or of the newest. Nothing if there is no such row. */
  async load(seq?: number): Promise<Loaded | undefined> {
    const chain: Entry[] = [];
    let [first, wanted, weight] = [seq, seq, 0];
    for await (const row of this.rows(seq ?? NEWEST)) {
      first ??= wanted = row.seq;
      if (row.seq > wanted!) continue;
      if (row.seq < wanted!) break;
      chain.push(await this.open(row));
      weight += row.data.length;
      wanted = chain.at(-1)!.parent;
      if (wanted === undefined) {
        const document = chain.reduceRight<Json>((before, { patch }) => apply(before, patch, true), null);
        return { seq: first, entry: chain[0]!, document, weight };
      }
    }
    if (chain.length > 0) throw this.missing(wanted!);
    return undefined;
  }

  /** Every row from `upTo` down, with a way to get its document. `listed` says whether the history shows it. */
  async *history(
    upTo: number,
  ): AsyncGenerator<{ seq: number; entry: Entry; listed: boolean; document: () => Promise<Json> }, void> {
    const source = this.rows(upTo);
    const entries = new Map<number, Entry>();
    const order: number[] = [];
    const pull = async (): Promise<boolean> => {
      const { value: row } = await source.next();
      if (row) entries.set(order[order.push(row.seq) - 1]!, await this.open(row));
      return row !== undefined;
    };

    const kept = new Map<number, Json>();
    let recent = new Map<number, Json>();
    const documentOf = async (seq: number): Promise<Json> => {
      if (recent.has(seq)) return recent.get(seq)!;
      const chain: number[] = [];
      let at: number | undefined = seq;
      for (; at !== undefined && !kept.has(at); at = entries.get(at)!.parent) {
        while (!entries.has(at)) if (order.at(-1)! < at || !(await pull())) throw this.missing(at);
        chain.push(at);
      }
      let document = at === undefined ? null : kept.get(at)!;
      recent = new Map();
      for (let left = chain.length - 1; left >= 0; left--) {
        document = apply(document, entries.get(chain[left]!)!.patch);
        if (left < SPACING) recent.set(chain[left]!, document);
        else if (left % SPACING === 0) kept.set(chain[left]!, document);
      }
      return document;
    };

    const replaced = new Set<number | undefined>();
    for (let index = 0; index < order.length || (await pull()); index++) {
      const seq = order[index]!;
      const entry = entries.get(seq)!;
      const listed = index === 0 || (entry.kind !== "progress" && !replaced.has(seq));
      if (listed) replaced.add(entry.replaces);
      yield { seq, entry, listed, document: () => documentOf(seq) };
    }
  }
}
