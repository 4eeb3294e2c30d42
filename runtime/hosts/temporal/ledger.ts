// The record of a call, which any worker or client can take one turn further.
import { setTimeout } from "node:timers/promises";
import { GraphError } from "../../dsl/errors.js";
import { DATABASE, isOutage, type Postgres } from "../../storage/postgres/database.js";
import type { Json } from "../../dsl/saved.js";
import { stored } from "../../saving/storage.js";
import type { Checkpointer, CheckpointerParts } from "../../threads/checkpointer.js";
import { loadFailure, saveFailure } from "../../threads/failures.js";
import type { Hold } from "../../threads/lease.js";
import { Log, type Loaded } from "../../threads/log.js";
import type { Row } from "../../threads/storage.js";
import { Writer } from "../../threads/writer.js";
import { isLasting } from "./faults.js";
import type { Batch, Plan } from "./protocol.js";
import { TABLES, Tables, type CallRow, type Change, type TaskRow } from "./tables.js";

/** A graph of the call that is in the middle of a step, with the tasks that it waits for. */
export interface Stand extends Batch {
  /** The subgraph nodes around it. */
  path: readonly string[];
  /** What this call has used of its proved bounds: the steps taken, and the visits left. */
  steps: number;
  left: [node: string, visits: number][];
}

/** What one task or one turn leaves for the end of the call. */
export interface Outcome {
  error?: Json | undefined;
  /** An answer has failed its schema. */
  refusal?: Json | undefined;
  hasWorked?: boolean | undefined;
}

/** With an `error`, a call that has not ended is stopping. */
export interface CallData extends Outcome {
  graph: string;
  shape: string;
  thread: string;
  /** Where its workflow is. Calls of the first release do not say. */
  namespace?: string | undefined;
  /** The caller gave no thread, and this one is deleted afterwards. */
  isBorrowed: boolean;
  isStreamed: boolean;
  concurrency: number | null;
  limits: [node: string, max: number][];
  pauseBefore: readonly string[] | undefined;
  /** The checkpoint that it began on. */
  from: number | undefined;
  stands: Stand[];
  /** How many tasks have been given a number. */
  tasks: number;
}

export interface Call extends Omit<CallRow, "data"> {
  data: CallData;
}

/** Keeps the rows of a turn back, so that they are saved together with the rest of it. */
export class Draft implements Hold {
  onLost: Hold["onLost"];
  readonly rows: Row[] = [];

  async write(rows: readonly Row[]): Promise<void> {
    this.rows.push(...rows);
  }
}

/** Long enough for a restart or a failover of the database. */
const OUTAGE_MS = 60_000;

export function planOf({ ended, held, turn, data }: Call): Plan {
  if (ended || !held) return { verdict: "ended" };
  return { turn, batches: data.stands.flatMap(({ from, to }) => (from < to ? { from, to } : [])) };
}

export class Ledger {
  readonly tables: Tables;
  readonly checkpointer: Checkpointer;
  readonly parts: CheckpointerParts;
  private readonly db: Postgres;

  private constructor(checkpointer: Checkpointer, db: Postgres) {
    this.db = db;
    this.tables = new Tables(db);
    this.checkpointer = checkpointer;
    this.parts = checkpointer["~parts"];
  }

  static async open(checkpointer: Checkpointer): Promise<Ledger> {
    const db = (checkpointer?.["~parts"]?.storage as { [DATABASE]?: Postgres } | undefined)?.[DATABASE];
    if (!db)
      throw new GraphError("invalid-input", "Temporal needs the option checkpointer: await postgresCheckpointer(url)");
    await stored("make the tables for Temporal", () => db.prepare(TABLES));
    return new Ledger(checkpointer, db);
  }

  isClosed(): boolean {
    return this.db.isClosed();
  }

  /** Repeats `work` through a short outage of the database, until `signal` aborts. */
  async patiently<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (const deadline = Date.now() + OUTAGE_MS; ;) {
      try {
        return await work();
      } catch (error) {
        if (!isOutage(error) || isLasting(error) || this.isClosed() || signal.aborted || Date.now() > deadline)
          throw error;
      }
      await setTimeout(250);
    }
  }

  seal(value: object, address: string): Promise<Uint8Array> {
    return this.parts.envelope.seal(JSON.stringify(value), address);
  }

  async unseal<T>(data: Uint8Array, address: string): Promise<T> {
    return (await this.parts.envelope.open(data, address, "The record of a run on Temporal")) as T;
  }

  saveError(error: unknown): Json {
    return saveFailure({ error }, this.parts.codec);
  }

  loadError(json: Json): GraphError {
    return loadFailure(json, this.parts.codec).error as GraphError;
  }

  async read(id: string): Promise<Call | undefined> {
    return this.opened(await this.tables.call(id));
  }

  async readLast(thread: string): Promise<Call | undefined> {
    return this.opened(await this.tables.lastCall(this.parts.logOf(thread).name));
  }

  /** Whether a call that holds its thread has, or may have had, a workflow. */
  mayHaveStarted({ id, data }: Call): Promise<boolean> {
    return this.tables.isPinnedOrOld(id, this.parts.logOf(data.thread).name);
  }

  private async opened(row: CallRow | undefined): Promise<Call | undefined> {
    return row && { ...row, data: await this.unseal<CallData>(row.data, `call ${row.id}`) };
  }

  /** Where the thread stands in a call, and a writer of rows that follow. */
  async head({ seq, data }: Call): Promise<{ loaded: Loaded; draft: Draft; writer: Writer }> {
    const log = this.parts.logOf(data.thread);
    const loaded = await log.load(seq);
    if (!loaded) throw new GraphError("storage", "The checkpoint of a run on Temporal has been deleted");
    const draft = new Draft();
    return { loaded, draft, writer: new Writer(log, draft, loaded, seq) };
  }

  /** A task has a log of its own, in the form of a thread's. */
  logOf(call: string, task: number, rows: TaskRow["rows"] = []): Log {
    const read = async (_: string, upTo: number, limit: number): Promise<Row[]> =>
      rows.filter(({ seq }) => seq <= upTo).slice(0, limit);
    return new Log(`${call}/${task}`, `task ${call} ${task}`, { read }, this.parts.envelope);
  }

  /** Makes `data` the call's next turn. Gives nothing if someone else has taken that turn, or the thread. */
  async commit(
    call: Call,
    data: CallData,
    { rows = [], added = [], events, ended = false }: Partial<Pick<Change, "rows" | "added" | "events" | "ended">>,
  ): Promise<Call | undefined> {
    const next = { ...call, seq: rows.at(-1)?.seq ?? call.seq, turn: call.turn + 1, ended, held: !ended, data };
    const dropped = call.data.stands.filter((old) => !data.stands.some(({ from, to }) => from < to && to === old.to));
    const sealed = await this.seal(data, `call ${call.id}`);
    const thread = this.parts.logOf(data.thread).name;
    return (await this.tables.commit({ ...next, thread, data: sealed, rows, added, dropped, events }))
      ? next
      : undefined;
  }
}
