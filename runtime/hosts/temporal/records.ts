// What Temporal adds to the record of a run: the options of the call, and its tasks. The keys of these types are stored.
import { setTimeout } from "node:timers/promises";
import { GraphError, invalidInput } from "../../dsl/errors.js";
import type { Json } from "../../dsl/saved.js";
import type { Budget, Price } from "../../dsl/usage.js";
import type { OpenStep } from "../../engine/features/transition.js";
import { isOver, RunRecords, type RunData, type RunRecord } from "../../runs/records.js";
import { stored } from "../../saving/storage.js";
import { DATABASE, isOutage, type Postgres } from "../../storage/postgres/database.js";
import { LedgerTable } from "../../storage/postgres/ledgers.js";
import { RUN_TABLES, RunTables, type TaskRow, type TurnRows } from "../../storage/postgres/runs.js";
import type { Checkpointer } from "../../threads/checkpointer.js";
import type { HeldLease } from "../../threads/lease.js";
import { Log, type Loaded } from "../../threads/log.js";
import type { Row } from "../../threads/storage.js";
import { Writer } from "../../threads/writer.js";
import { isLasting } from "./faults.js";
import type { Batch, Plan } from "./protocol.js";

/** An open step, with the numbers of the tasks that it waits for. */
export type NumberedStep = OpenStep & Batch;

/** What one task or one turn leaves for the end of the call. */
export interface TaskResult {
  error?: Json | undefined;
  /** An answer has failed its schema. */
  refusal?: Json | undefined;
  hasWorked?: boolean | undefined;
}

export interface TemporalRunData extends RunData, TaskResult {
  graph: string;
  shape: string;
  /** Where its workflow is. Calls of the first release do not say. */
  namespace?: string | undefined;
  /** The caller gave no thread, and this one is deleted afterwards. */
  isBorrowed: boolean;
  isStreamed: boolean;
  concurrency: number | null;
  limits: [node: string, max: number][];
  pauseBefore: readonly string[] | undefined;
  /** Present if the call is metered. `isReported` says that the client wants each `usage` event. */
  metering?: { budget?: Budget | undefined; prices?: Record<string, Price> | undefined; isReported?: boolean };
  /** Present if a server has queued the call: its user and the owner of its thread, encoded. */
  caller?: Json | undefined;
  /** With a `caller`: the row that has its input. */
  first?: number | undefined;
  /** The checkpoint that it began on. */
  from: number | undefined;
  /** Its open steps. */
  stands: NumberedStep[];
  /** How many tasks have been given a number. */
  tasks: number;
}

export type TemporalRun = RunRecord<TemporalRunData>;

/** Keeps the rows of a turn back, so that they are saved together with the rest of it. */
export class RowBuffer implements HeldLease {
  readonly rows: Row[] = [];

  async write(rows: readonly Row[]): Promise<void> {
    this.rows.push(...rows);
  }
}

/** Long enough for a restart or a failover of the database. */
const OUTAGE_MS = 60_000;

export function planOf(call: TemporalRun): Plan {
  if (isOver(call)) return { verdict: "ended" };
  return { turn: call.turn, batches: call.data.stands.flatMap(({ from, to }) => (from < to ? { from, to } : [])) };
}

export class TemporalRecords extends RunRecords<TemporalRunData, TurnRows> {
  declare readonly storage: RunTables;
  readonly checkpointer: Checkpointer;
  readonly db: Postgres;
  readonly ledgers: LedgerTable;

  private constructor(checkpointer: Checkpointer, db: Postgres) {
    super(new RunTables(db), checkpointer);
    this.checkpointer = checkpointer;
    this.db = db;
    this.ledgers = new LedgerTable(db);
  }

  static async open(checkpointer: Checkpointer): Promise<TemporalRecords> {
    const db = (checkpointer?.["~parts"]?.storage as { [DATABASE]?: Postgres } | undefined)?.[DATABASE];
    if (!db) throw invalidInput("Temporal needs the option checkpointer: await postgresCheckpointer(url)");
    await stored("make the tables for Temporal", () => db.prepare(RUN_TABLES));
    const records = new TemporalRecords(checkpointer, db);
    // A role that may not add this table to those of an earlier release can still run graphs that are not metered.
    await records.ledgers.prepare().catch(() => {});
    return records;
  }

  /** Repeats `work` through a short outage of the database, until `signal` aborts. */
  async retrying<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (const deadline = Date.now() + OUTAGE_MS; ;) {
      try {
        return await work();
      } catch (error) {
        if (!isOutage(error) || isLasting(error) || this.db.isClosed() || signal?.aborted || Date.now() > deadline)
          throw error;
      }
      await setTimeout(250);
    }
  }

  /** Whether a call that holds its thread has, or may have had, a workflow. */
  mayHaveStarted({ id, data }: TemporalRun): Promise<boolean> {
    return this.storage.isPinnedOrOld(id, this.parts.logOf(data.thread).name);
  }

  /** Where the thread stands in a call, and a writer of rows that follow. */
  async head({ seq, data }: TemporalRun): Promise<{ loaded: Loaded; buffer: RowBuffer; writer: Writer }> {
    const log = this.parts.logOf(data.thread);
    const loaded = await log.load(seq);
    if (!loaded) throw new GraphError("storage", "The checkpoint of a run on Temporal has been deleted");
    const buffer = new RowBuffer();
    return { loaded, buffer, writer: new Writer(log, buffer, loaded, seq) };
  }

  /** A task has a log of its own, in the form of a thread's. */
  logOf(call: string, task: number, rows: TaskRow["rows"] = []): Log {
    const read = async (_: string, upTo: number, limit: number): Promise<Row[]> =>
      rows.filter(({ seq }) => seq <= upTo).slice(0, limit);
    return new Log(`${call}/${task}`, `task ${call} ${task}`, { read }, this.parts.envelope);
  }

  /** The tasks of a step that is no longer open go with the turn. */
  override commit(
    call: TemporalRun,
    data: TemporalRunData,
    change: TurnRows & { ended?: boolean; events?: readonly object[] },
  ): Promise<TemporalRun | undefined> {
    const dropped = call.data.stands.filter((old) => !data.stands.some(({ from, to }) => from < to && to === old.to));
    return super.commit(call, data, { ...change, seq: change.rows?.at(-1)?.seq ?? call.seq, dropped });
  }
}
