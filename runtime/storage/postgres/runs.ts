// The record of runs, and the tasks that their workers share. Each change is one statement, so it is made wholly or not at all.
// A call is fenced by its thread's lease, whose owner is its id, and by its turn. A task is fenced by its owner.
import type { RunChange, RunRow, RunStorage } from "../../runs/storage.js";
import { stored } from "../../saving/storage.js";
import type { Row } from "../../threads/storage.js";
import type { Postgres } from "./database.js";
import { Statement } from "./statement.js";
import { saveSummaries } from "./thread-index.js";

/** A call hangs on its last checkpoint, so `prune` and `deleteThread` take it along. The last two keys are for their indexes. */
export const RUN_TABLES = {
  graphc_calls: `id text PRIMARY KEY, thread bytea NOT NULL, seq bigint NOT NULL, turn integer NOT NULL,
    ended boolean NOT NULL, data bytea NOT NULL,
    FOREIGN KEY (thread, seq) REFERENCES graphc_checkpoints ON DELETE CASCADE, UNIQUE (thread, seq, id)`,
  graphc_tasks: `call text REFERENCES graphc_calls ON DELETE CASCADE, task integer, place integer NOT NULL,
    status text NOT NULL DEFAULT 'open', owner text, starts integer NOT NULL DEFAULT 0,
    issued bigint NOT NULL DEFAULT 0, writes integer NOT NULL DEFAULT 0, outcome bytea, PRIMARY KEY (call, task)`,
  graphc_task_rows: `call text, task integer, seq integer, data bytea NOT NULL, PRIMARY KEY (call, task, seq),
    FOREIGN KEY (call, task) REFERENCES graphc_tasks ON DELETE CASCADE`,
  graphc_events: `call text REFERENCES graphc_calls ON DELETE CASCADE, seq bigint GENERATED ALWAYS AS IDENTITY,
    data bytea NOT NULL, PRIMARY KEY (call, seq)`,
};

/** Only an `open` task can be taken. One that is `stopping` can still be saved by its owner. */
export type TaskStatus = "open" | "stopping" | "finished" | "failed";

/** The numbers of some tasks: `from` up to, but without, `to`. */
interface TaskRange {
  from: number;
  to: number;
}

export interface TaskRow {
  task: number;
  /** Its index among the tasks of its step. */
  place: number;
  outcome: Uint8Array | null;
  /** Newest first. */
  rows: Row[];
}

/** A new task, with its first row. */
export type AddedTask = Pick<TaskRow, "task" | "place"> & { data: Uint8Array };

/** What is saved together with a turn: the thread's new checkpoints, and the tasks that come and go. */
export interface TurnRows {
  rows?: readonly Row[];
  added?: readonly AddedTask[];
  dropped?: readonly TaskRange[];
}

export interface TaskWrite {
  /** Counts the writes of one owner, from 1. */
  serial: number;
  rows: readonly Row[];
  events: Uint8Array | undefined;
  end: { status: "finished" | "failed"; outcome: Uint8Array } | undefined;
}

const CALL = `
  SELECT id, seq::float8, turn, ended, data,
    EXISTS (SELECT FROM graphc_leases l WHERE l.thread = c.thread AND owner = id) AS held
  FROM graphc_calls c`;

/** Turn 0 leaves the lease to lapse, since its host may never take it up. */
const COMMIT = `
  held AS (SELECT FROM graphc_leases WHERE thread = $2 AND owner = $1 FOR UPDATE),
  moved AS (
    INSERT INTO graphc_calls SELECT $1, $2, $3::bigint, $4::integer, $5::boolean, $6::bytea FROM held
    ON CONFLICT (id) DO UPDATE SET seq = $3, turn = $4, ended = $5, data = $6 WHERE graphc_calls.turn = $4 - 1
    RETURNING 1),
  pinned AS (
    UPDATE graphc_leases SET lapses = 'infinity' WHERE thread = $2 AND $4 > 0 AND NOT $5 AND EXISTS (SELECT FROM moved)),
  freed AS (DELETE FROM graphc_leases WHERE thread = $2 AND $5 AND EXISTS (SELECT FROM moved)),
  saved AS (
    INSERT INTO graphc_checkpoints SELECT $2, seq, data FROM unnest($7::bigint[], $8::bytea[]) AS given (seq, data), moved),
  added AS (
    INSERT INTO graphc_tasks (call, task, place)
    SELECT $1, task, place FROM unnest($9::integer[], $10::integer[]) AS given (task, place), moved),
  filled AS (
    INSERT INTO graphc_task_rows SELECT $1, task, 1, data FROM unnest($9, $11::bytea[]) AS given (task, data), moved),
  dropped AS (
    DELETE FROM graphc_tasks USING unnest($12::integer[], $13::integer[]) AS given (low, high), moved
    WHERE call = $1 AND task >= low AND task < high),
  emitted AS (INSERT INTO graphc_events (call, data) SELECT $1, $14::bytea FROM moved WHERE $14 IS NOT NULL)`;

/** A write whose reply was lost can be sent again, and is then not made twice. */
const WRITE_TASK = `
  WITH held AS (
    UPDATE graphc_tasks
    SET status = coalesce($4, status), outcome = $5, owner = CASE WHEN $4 IS NULL THEN owner END, writes = $9
    WHERE call = $1 AND task = $2 AND owner = $3 AND writes = $9 - 1 RETURNING 1),
  saved AS (
    INSERT INTO graphc_task_rows SELECT $1, $2, seq, data FROM unnest($6::integer[], $7::bytea[]) AS given (seq, data), held),
  emitted AS (INSERT INTO graphc_events (call, data) SELECT $1, $8::bytea FROM held WHERE $8 IS NOT NULL)
  SELECT FROM held UNION ALL SELECT FROM graphc_tasks WHERE call = $1 AND task = $2 AND owner = $3 AND writes = $9`;

const NEXT_EVENTS = `
  WITH dropped AS (DELETE FROM graphc_events WHERE call = $1 AND seq = ANY($2::bigint[]))
  SELECT seq::float8, data FROM graphc_events e WHERE call = $1 AND seq <> ALL($2) ORDER BY e.seq LIMIT 64`;

const IN_RANGE = "call = $1 AND task >= $2 AND task < $3";

function columns<T>(items: readonly T[], ...keys: (keyof T)[]): unknown[][] {
  return keys.map((key) => items.map((item) => item[key]));
}

export class RunTables implements RunStorage<TurnRows> {
  private readonly db: Postgres;

  constructor(db: Postgres) {
    this.db = db;
  }

  private query<T>(sql: string, ...values: unknown[]): Promise<T[]> {
    return stored("keep the record of a run", () => this.db.query<T>(sql, ...values));
  }

  async read(id: string): Promise<RunRow | undefined> {
    return (await this.query<RunRow>(`${CALL} WHERE id = $1`, id))[0];
  }

  async readLast(thread: string): Promise<RunRow | undefined> {
    return (await this.query<RunRow>(`${CALL} WHERE thread = $1 ORDER BY c.seq DESC LIMIT 1`, Buffer.from(thread)))[0];
  }

  async commit(change: RunChange & TurnRows): Promise<boolean> {
    const { id, thread, seq, turn, ended, data, events, rows = [], added = [], dropped = [] } = change;
    const lists = [
      ...columns(rows, "seq", "data"),
      ...columns(added, "task", "place", "data"),
      ...columns(dropped, "from", "to"),
    ];
    const statement = new Statement(id, Buffer.from(thread), seq, turn, ended, data, ...lists, events);
    statement.with(COMMIT);
    saveSummaries(statement, "$2", rows, "moved");
    return (await this.query(...statement.ending("SELECT FROM moved"))).length > 0;
  }

  /** Makes a call's lease last until the call ends. */
  async pin(id: string, thread: string): Promise<void> {
    const sql = "UPDATE graphc_leases SET lapses = 'infinity' WHERE thread = $1 AND owner = $2";
    await this.query(sql, Buffer.from(thread), id);
  }

  /**
   * Whether a call's lease is pinned, or lapsed so long ago that a workflow could have come and gone. Temporal keeps a
   * closed one for at least an hour.
   */
  async isPinnedOrOld(id: string, thread: string): Promise<boolean> {
    const sql = `SELECT FROM graphc_leases WHERE thread = $1 AND owner = $2
      AND (lapses = 'infinity' OR lapses < clock_timestamp() - interval '30 minutes')`;
    return (await this.query(sql, Buffer.from(thread), id)).length > 0;
  }

  /**
   * Takes an open task from any attempt that was not `issued` later, since a worker that wakes may start one that Temporal
   * has long given up. Gives how often the task has been taken, or nothing if it cannot be.
   */
  async take(call: string, task: number, owner: string, issued: number): Promise<number | undefined> {
    const sql = `UPDATE graphc_tasks SET owner = $3, starts = starts + 1, issued = $4, writes = 0
      WHERE call = $1 AND task = $2 AND status = 'open' AND issued <= $4 RETURNING starts`;
    return (await this.query<{ starts: number }>(sql, call, task, owner, issued))[0]?.starts;
  }

  /** `counts` says whether this start stays on the task's record. */
  async giveBack(call: string, task: number, owner: string, counts: boolean): Promise<void> {
    const sql =
      "UPDATE graphc_tasks SET owner = NULL, starts = starts - $4 WHERE call = $1 AND task = $2 AND owner = $3";
    await this.query(sql, call, task, owner, counts ? 0 : 1);
  }

  async writeTask(
    call: string,
    task: number,
    owner: string,
    { serial, rows, events, end }: TaskWrite,
  ): Promise<boolean> {
    const values = [call, task, owner, end?.status, end?.outcome, ...columns(rows, "seq", "data"), events, serial];
    return (await this.query(WRITE_TASK, ...values)).length > 0;
  }

  async statuses(call: string, { from, to }: TaskRange): Promise<TaskStatus[]> {
    const sql = `SELECT DISTINCT status FROM graphc_tasks WHERE ${IN_RANGE}`;
    return (await this.query<{ status: TaskStatus }>(sql, call, from, to)).map(({ status }) => status);
  }

  async tasks(call: string, { from, to }: TaskRange): Promise<TaskRow[]> {
    const sql = `SELECT task, place, outcome, seq, data FROM graphc_tasks JOIN graphc_task_rows USING (call, task)
      WHERE ${IN_RANGE} ORDER BY task, seq DESC`;
    const tasks: TaskRow[] = [];
    for (const { task, place, outcome, seq, data } of await this.query<TaskRow & Row>(sql, call, from, to)) {
      if (tasks.at(-1)?.task !== task) tasks.push({ task, place, outcome, rows: [] });
      tasks.at(-1)!.rows.push({ seq, data });
    }
    return tasks;
  }

  /** Lets no task of a call start, and tells those that run to stop. */
  async stopTasks(call: string): Promise<void> {
    await this.query("UPDATE graphc_tasks SET status = 'stopping' WHERE call = $1 AND status = 'open'", call);
  }

  /** How many writes the tasks that still have an owner have made. Nothing if there is no such task. */
  async writesOfOwners(call: string): Promise<string | undefined> {
    const sql = "SELECT sum(writes)::text AS writes FROM graphc_tasks WHERE call = $1 AND owner IS NOT NULL";
    return (await this.query<{ writes: string | null }>(sql, call))[0]!.writes ?? undefined;
  }

  async disown(call: string): Promise<void> {
    await this.query("UPDATE graphc_tasks SET owner = NULL WHERE call = $1 AND owner IS NOT NULL", call);
  }

  /** The owners, among those given, whose tasks are still theirs and open. */
  async owning(tasks: readonly { call: string; task: number }[]): Promise<string[]> {
    const sql = `SELECT owner FROM graphc_tasks JOIN unnest($1::text[], $2::integer[]) AS given (call, task)
      USING (call, task) WHERE status = 'open'`;
    return (await this.query<{ owner: string }>(sql, ...columns(tasks, "call", "task"))).map(({ owner }) => owner);
  }

  async turns(calls: readonly string[]): Promise<{ id: string; turn: number }[]> {
    return this.query("SELECT id, turn FROM graphc_calls WHERE id = ANY($1)", calls);
  }

  nextEvents(call: string, read: readonly Row[]): Promise<Row[]> {
    return this.query(NEXT_EVENTS, call, ...columns(read, "seq"));
  }
}
