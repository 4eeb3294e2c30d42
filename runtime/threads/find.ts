// Finds threads in the index, and fills that in for the threads of format 1.
import { invalidInput, show, type GraphError } from "../dsl/errors.js";
import type { Interrupt } from "../engine/frame.js";
import type { Codec } from "../saving/codec.js";
import { escapeName, unescapeName } from "../saving/names.js";
import { refuseOthers, stored } from "../saving/storage.js";
import type { CheckpointerParts } from "./checkpointer.js";
import type { Document, Status } from "./document.js";
import { indexOf, openSummary, summaryOf, tagsOf, type Metadata, type OpenSavedQuestion } from "./summary.js";
import type { IndexQuery, IndexRow } from "./thread-index.js";

export interface ThreadQuery {
  graph?: string | undefined;
  status?: Status | "empty" | undefined;
  /** Each key must have an equal value in the thread's metadata. */
  metadata?: Metadata | undefined;
  /** The user of a server who made the thread. */
  owner?: string | undefined;
  /** 20 by default, and at most 1,000. */
  limit?: number | undefined;
  /** The `next` of the page before. */
  after?: string | undefined;
}

export interface FoundThread {
  id: string;
  /** Nothing until a graph has run on it. A thread of format 1 may not say until its next call. */
  graph: string | undefined;
  /** `empty` has no checkpoint yet, and `unreadable` is damaged or has another key. */
  status: Status | "empty" | "unreadable";
  metadata: Metadata;
  /** When a call last began or ended on it. */
  updatedAt: Date;
  interrupts: Interrupt[];
  owner?: string;
}

export interface FoundThreads<Thread = FoundThread> {
  threads: Thread[];
  /** Nothing on the last page. */
  next: string | undefined;
}

/** With what a host needs. */
export interface IndexedThread extends FoundThread {
  createdAt: Date;
  /** Finds the threads that come after this one. */
  cursor: string;
  /** How many runs have been queued on it, and how many of those have yet to end. */
  runs: number;
  unfinished: number;
}

/** The codec that knows the classes of a graph's library. */
type CodecOf = (graph: string | undefined) => Codec | undefined;

const STATUSES = ["pending", "paused", "failed", "done", "empty"];
const LONGEST_PAGE = 1000;
const FILLED_AT_ONCE = 64;

export class ThreadFinder {
  private readonly parts: Omit<CheckpointerParts, "finder">;
  private filling: Promise<void> | undefined;

  constructor(parts: Omit<CheckpointerParts, "finder">) {
    this.parts = parts;
  }

  async find(given: ThreadQuery, codecOf?: CodecOf): Promise<FoundThreads<IndexedThread>> {
    const index = indexOf(this.parts.storage);
    const query = await this.queryOf(given);
    await (this.filling ??= this.fillAll().catch((error: unknown) => {
      this.filling = undefined;
      throw error;
    }));
    const rows = await stored("find threads", () => index.find({ ...query, limit: query.limit + 1 }));
    const threads = await Promise.all(rows.slice(0, query.limit).map((row) => this.opened(row, codecOf)));
    return { threads, next: rows.length > query.limit ? threads.at(-1)!.cursor : undefined };
  }

  async get(id: string, codecOf?: CodecOf): Promise<IndexedThread | undefined> {
    const { name } = this.parts.logOf(id);
    const read = (): Promise<IndexRow | undefined> =>
      stored(`read the thread ${show(id)}`, () => indexOf(this.parts.storage).get(name));
    let row = await read();
    if (row && row.status === undefined) row = await this.fill(name).then(read);
    return row && this.opened(row, codecOf);
  }

  private async queryOf(given: ThreadQuery): Promise<IndexQuery> {
    refuseOthers(given, ["graph", "status", "metadata", "owner", "limit", "after"]);
    const { graph, status, metadata, owner, limit = 20, after } = given;
    if (status !== undefined && !STATUSES.includes(status))
      throw invalidInput(`status must be one of ${STATUSES.join(", ")}, and is ${show(status)}`);
    if (!Number.isInteger(limit) || limit < 1 || limit > LONGEST_PAGE)
      throw invalidInput(`limit must be a whole number from 1 to ${LONGEST_PAGE}, and is ${show(limit)}`);
    const cursor = typeof after === "string" ? /^(\d{1,16}) (.+)$/s.exec(after) : null;
    if (after !== undefined && !cursor) throw invalidInput("after must be the `next` of an earlier page");
    return {
      graph: graph === undefined ? graph : escapeName(graph, "graph"),
      status,
      owner: owner === undefined ? owner : escapeName(owner, "owner"),
      tags: await tagsOf(this.parts.envelope, metadata),
      after: cursor ? { updated: Number(cursor[1]), thread: cursor[2]! } : undefined,
      limit,
    };
  }

  private async opened(row: IndexRow, codecOf: CodecOf | undefined): Promise<IndexedThread> {
    const summary = await openSummary(this.parts.envelope, row).catch(() => undefined);
    const graph = row.graph === undefined ? undefined : unescapeName(row.graph);
    const codec = codecOf?.(graph) ?? this.parts.codec;
    return {
      id: unescapeName(row.thread),
      graph,
      status: (summary && row.status) ?? "unreadable",
      metadata: summary?.metadata ?? {},
      updatedAt: new Date(row.updated / 1000),
      interrupts: summary?.questions.map((question) => loadQuestion(question, codec)) ?? [],
      ...(row.owner !== undefined && { owner: unescapeName(row.owner) }),
      createdAt: new Date(row.created / 1000),
      cursor: `${row.updated} ${row.thread}`,
      runs: row.runs,
      unfinished: row.runs - row.ended,
    };
  }

  /** The upgrade of a database cannot do this, since it may lack the key. Any number of processes may do it at once. */
  private async fillAll(): Promise<void> {
    for (let after = ""; ;) {
      const names = await stored("find threads", () => indexOf(this.parts.storage).unread(after, FILLED_AT_ONCE));
      await Promise.all(names.map((name) => this.fill(name)));
      if (names.length < FILLED_AT_ONCE) return;
      after = names.at(-1)!;
    }
  }

  private async fill(name: string): Promise<void> {
    const log = this.parts.logOf(unescapeName(name));
    // An error with no cause is about the rows, and not the database. The thread is left for one who can read it.
    const loaded = await log.load().catch((error: GraphError) => (error.cause ? Promise.reject(error) : undefined));
    if (!loaded) return;
    const summary = await summaryOf(log, loaded.document as Document, (loaded.entry.time ?? 0) * 1000);
    await stored("fill in the index of threads", () => indexOf(this.parts.storage).fill(name, summary));
  }
}

/** A question that holds an instance of a class that is not known here is given as it is saved. */
export function loadQuestion({ earlier: _earlier, ...question }: OpenSavedQuestion, codec: Codec): Interrupt {
  try {
    return { ...question, value: codec.decode(question.value) };
  } catch {
    return question;
  }
}
