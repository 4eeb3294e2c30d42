// A thread is a log. Each row holds either a whole document or its difference from an earlier row, so any row can be
// read back without running a reducer, and a branch is a row whose parent is not the one before it.
import { GraphError, show } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import { isEncrypted, type Envelope } from "../saving/envelope.js";
import { apply, type Patch } from "../saving/patch.js";
import { stored } from "../saving/storage.js";
import type { Document } from "./document.js";
import type { Chain, Heads } from "./heads.js";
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
  /** A random number that a thread's rows share. It tells them from those of another thread that has had the same id. */
  origin: number;
  /** When it was written, in milliseconds. An earlier release did not say. */
  time?: number | undefined;
  /** An earlier row of its branch, with only `progress` between them, or 0. It is saved where `parent` does not tell. */
  follows?: number | undefined;
}

type SavedEntry = [
  RowKind,
  parent: number | null,
  replaces: number | null,
  Patch,
  origin: number,
  time?: number | null,
  follows?: number,
];

export interface Loaded extends Chain {
  seq: number;
  entry: Entry;
  document: Json;
}

export const NEWEST = 0x1f_ffff_ffff_ffff;

/** The row that a checkpoint's id names, or nothing if it is no such id. */
export function seqOf(checkpoint: unknown): number | undefined {
  return typeof checkpoint === "string" && /^[1-9]\d{0,14}$/.test(checkpoint) ? Number(checkpoint) : undefined;
}

/** When the history is read, one document in this many is kept, and the others are made again from it. */
const SPACING = 64;

/** Damage under a kept head does not show, so its rows are read again after this many calls. */
const LONGEST_UNREAD = 50;

/** A row that cannot be used, as opposed to a storage that does not answer. It never leaves this file. */
class Unreadable extends Error {
  readonly seq: number;

  constructor(seq: number, message: string) {
    super(message);
    this.seq = seq;
  }
}

/** A branch may start from a `step` row that another, below `seq`, has since replaced. */
async function inPlaceOf(step: number, seq: number, entryOf: (seq: number) => Promise<Entry>): Promise<number> {
  for (let at = step + 1; at < seq; at++) {
    const { kind, replaces } = await entryOf(at);
    if (replaces !== step) break;
    if (kind === "rest") return at;
  }
  return step;
}

interface HistoryRow {
  seq: number;
  entry: Entry;
  /** Whether the history shows it. */
  listed: boolean;
  document: () => Promise<Json>;
  before: () => Promise<number>;
}

export class Log {
  /** As the caller knows it. */
  readonly id: string;
  /** As the storage does. */
  readonly name: string;
  readonly storage: Pick<ThreadStorage, "read" | "isHeld" | "index">;
  readonly envelope: Envelope;
  readonly heads: Heads | undefined;

  constructor(id: string, name: string, storage: Log["storage"], envelope: Envelope, heads?: Heads) {
    this.id = id;
    this.name = name;
    this.storage = storage;
    this.envelope = envelope;
    this.heads = heads;
  }

  async seal(seq: number, { kind, parent, replaces, patch, origin, time, follows }: Entry): Promise<Row> {
    const rest =
      follows !== undefined && follows !== (parent ?? seq - 1) ? [time ?? null, follows] : time ? [time] : [];
    const text = JSON.stringify([kind, parent ?? null, replaces ?? null, patch, origin, ...rest]);
    return { seq, data: await this.envelope.seal(text, `${seq} ${this.name}`) };
  }

  private async open({ seq, data }: Row): Promise<Entry> {
    const json = await this.envelope.open(data, `${seq} ${this.name}`, this.describe(seq)).catch((error: Error) => {
      throw new Unreadable(seq, error.message);
    });
    const [kind, parent, replaces, patch, origin, time, follows = parent ?? seq - 1] = json as SavedEntry;
    const links = { parent: parent ?? undefined, replaces: replaces ?? undefined, follows };
    return { kind, ...links, patch, origin, time: time ?? undefined };
  }

  async entry(seq: number): Promise<Entry> {
    const [row] = await this.page(seq, 1);
    if (row?.seq !== seq) throw this.missing(seq);
    return this.open(row);
  }

  /** The row that the history lists before this one on its branch, or 0. It may have been pruned or damaged since. */
  async before(seq: number, own: Entry, entryOf = (at: number) => this.entry(at)): Promise<number> {
    let at = own.follows!;
    try {
      while (at > 0) {
        const { kind, follows } = await entryOf(at);
        if (kind === "progress" || at === own.replaces) at = follows!;
        else return kind === "step" ? await inPlaceOf(at, seq, entryOf) : at;
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
    return at;
  }

  private page(upTo: number, limit: number): Promise<Row[]> {
    return stored(`read the thread ${show(this.id)}`, () => this.storage.read(this.name, upTo, limit));
  }

  /** Whether a live call holds the thread. Nothing if the storage cannot tell. */
  isHeld(): Promise<boolean | undefined> {
    return stored(`read the thread ${show(this.id)}`, async () => this.storage.isHeld?.(this.name));
  }

  /** The number of the newest row from `upTo` down, or 0. */
  async newest(upTo = NEWEST): Promise<number> {
    return (await this.page(upTo, 1))[0]?.seq ?? 0;
  }

  /** Whether the key opens the thread, or nothing if it is in the clear. One row cannot tell damage from another key. */
  async fitsKey(): Promise<boolean | undefined> {
    const encrypted = (await this.page(NEWEST, 3)).filter(({ data }) => isEncrypted(data));
    for (const row of encrypted) if (await this.open(row).catch(() => undefined)) return true;
    return encrypted.length > 0 ? false : undefined;
  }

  /** Rows from `upTo` down. Pages grow, so that a short chain costs one small read and a long one few. */
  private async *rows(upTo: number): AsyncGenerator<Row, void> {
    for (let [from, limit] = [upTo, 8]; ; limit = Math.min(limit * 4, 2048)) {
      const rows = await this.page(from, limit);
      yield* rows;
      if (rows.length < limit) return;
      from = rows.at(-1)!.seq - 1;
    }
  }

  private describe(seq: number): string {
    return `Checkpoint ${seq} of the thread ${show(this.id)}`;
  }

  private missing(seq: number): Unreadable {
    return new Unreadable(seq, `${this.describe(seq)} is missing`);
  }

  private foreign(seq: number): Unreadable {
    return new Unreadable(seq, `${this.describe(seq)} is from another thread that has had the same id`);
  }

  /** The newest row, from `upTo` down, whose whole chain can be read. */
  private async newestReadable(upTo: number): Promise<number | undefined> {
    let best = 0;
    /** The chains that are sound so far: the row that each needs next, and the row that it leads to. */
    let chains: { needs: number; tip: number; origin: number }[] = [];
    for await (const row of this.rows(upTo)) {
      const entry = await this.open(row).catch(() => undefined);
      if (entry) {
        const { parent, origin } = entry;
        const above = chains.filter((chain) => chain.needs === row.seq && chain.origin === origin);
        const tip = Math.max(row.seq, ...above.map((chain) => chain.tip));
        if (parent === undefined) best = Math.max(best, tip);
        else chains.push({ needs: parent, tip, origin });
      }
      chains = chains.filter(({ needs, tip }) => needs < row.seq && tip > best);
      if (best > 0 && chains.length === 0) break;
    }
    return best || undefined;
  }

  /** The error for a caller. It says where, from `upTo` down, the thread can be taken up. */
  private async explain(error: unknown, upTo: number): Promise<unknown> {
    if (!(error instanceof Unreadable)) return error;
    const seq = await this.newestReadable(upTo);
    if (seq === undefined) return new GraphError("storage", error.message);
    const checkpoint = String(seq);
    const message = `${error.message}. The last readable checkpoint is ${seq}; pass checkpoint: ${show(checkpoint)} to read it or to go on from it`;
    return Object.assign(new GraphError("storage", message), { checkpoint });
  }

  /** The document of one row, or of the newest. Nothing if there is no such row. */
  async load(seq?: number): Promise<Loaded | undefined> {
    const kept = await this.kept(seq);
    if (kept && (kept.unreadFor ?? 0) < LONGEST_UNREAD) return kept;
    // A reader holds no lease, so a prune can take rows from under it. Only damage fails twice in the same place.
    for (let failedAt: number | undefined; ;) {
      try {
        return await this.follow(seq);
      } catch (error) {
        // This is now the only copy, and at such a weight the next row is a whole document.
        if (kept && error instanceof Unreadable && error.seq === failedAt && error.seq < kept.seq)
          return { ...kept, weight: Infinity };
        if (!(error instanceof Unreadable) || error.seq === failedAt) throw await this.explain(error, seq ?? NEWEST);
        failedAt = error.seq;
      }
    }
  }

  /** The kept head, if it is the checkpoint that is asked for and its row is still in the storage. */
  private async kept(seq: number | undefined): Promise<Loaded | undefined> {
    const head = this.heads?.get(this.name);
    if (!head || (seq ?? head.seq) !== head.seq) return undefined;
    const [row] = await this.page(seq ?? NEWEST, 1);
    if (!row) this.heads!.forget(this.name);
    if (!row || !head.isOf(row)) return undefined;
    return { ...head.chain, seq: row.seq, entry: await this.open(row), document: head.document() };
  }

  private async follow(seq: number | undefined): Promise<Loaded | undefined> {
    const { heads, name } = this;
    const earlier = heads?.get(name);
    let source = this.rows(seq ?? NEWEST);
    let { value: row } = await source.next();
    if (!row) return undefined;
    const [top, first] = [row, row.seq];
    if (seq !== undefined && first !== seq) {
      if ((await this.newest()) > seq) throw this.missing(seq);
      return undefined;
    }
    const chain: Entry[] = [];
    for (let weight = row.data.length; ; weight += row.data.length) {
      const entry = await this.open(row);
      chain.push(entry);
      if (entry.origin !== chain[0]!.origin) throw this.foreign(row.seq);
      if (entry.parent === undefined) {
        const document = chain.reduceRight<Json>((before, { patch }) => apply(before, patch, true), null);
        // A call that has ended meanwhile has left a newer head.
        if (seq === undefined && heads && heads.get(name) === earlier)
          heads.keep(name, top, document as Document, { weight });
        return { seq: first, entry: chain[0]!, document, weight };
      }
      // What lies between a branch and its parent is not needed, and may be most of the thread.
      if (entry.parent !== row.seq - 1) source = this.rows(entry.parent);
      ({ value: row } = await source.next());
      if (!row || row.seq !== entry.parent) throw this.missing(entry.parent);
    }
  }

  /** Every row from `upTo` down. */
  async *history(upTo: number): AsyncGenerator<HistoryRow, void> {
    const source = this.rows(upTo);
    // A row is opened only when it is needed, so that damage to one branch does not hide the checkpoints of another.
    const unopened = new Map<number, Row>();
    const entries = new Map<number, Entry>();
    const order: number[] = [];
    const pull = async (): Promise<boolean> => {
      const { value: row } = await source.next();
      if (row) unopened.set(order[order.push(row.seq) - 1]!, row);
      return row !== undefined;
    };
    const entryOf = async (seq: number): Promise<Entry> => {
      if (entries.has(seq)) return entries.get(seq)!;
      while (!unopened.has(seq)) if (order.at(-1)! < seq || !(await pull())) throw this.missing(seq);
      const entry = await this.open(unopened.get(seq)!);
      if (entry.origin !== (entries.get(order[0]!) ?? entry).origin) throw this.foreign(seq);
      unopened.delete(seq);
      entries.set(seq, entry);
      return entry;
    };

    const kept = new Map<number, Json>();
    let recent = new Map<number, Json>();
    const documentOf = async (seq: number): Promise<Json> => {
      if (recent.has(seq)) return recent.get(seq)!;
      const chain: number[] = [];
      let at: number | undefined = seq;
      for (; at !== undefined && !kept.has(at); at = (await entryOf(at)).parent) chain.push(at);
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
      // Rows are numbered without gaps, so one that is skipped has been lost.
      const seq = order[0]! - index;
      const fail = async (error: unknown): Promise<never> => {
        throw await this.explain(error, seq);
      };
      const entry = await entryOf(seq).catch(fail);
      const listed = index === 0 || (entry.kind !== "progress" && !replaced.has(seq));
      if (listed) replaced.add(entry.replaces);
      const before = (): Promise<number> => this.before(seq, entry, entryOf);
      yield { seq, entry, listed, document: () => documentOf(seq).catch(fail), before };
    }
  }
}
