import type { Hold, Progress, RunQueue } from "../../runs/queue.js";
import { CRASHES_ONCE_TAKEN, queueReads, queueRow, RUN_COLUMNS, UNTOUCHED } from "../sql/queue-reads.js";
import { blob, type Columns } from "../sql/sql.js";
import { bytes, type Postgres } from "./database.js";
import { Statement } from "./statement.js";
import { sqlOf } from "./thread-index.js";
import { holding, saveRows } from "./threads.js";

/** The lock on the thread's row puts its runs in order, and makes the count exact. */
const ADD = `
  WITH counted AS (
    UPDATE graphc_threads SET runs = runs + 1, graph = $3
    WHERE thread = $2 AND coalesce(graph, $3) = $3 AND owner IS NOT DISTINCT FROM $8 AND runs - ended < $9 RETURNING runs)
  INSERT INTO graphc_runs (id, thread, place, graph, host, created, updated, details, request)
  SELECT $1::bytea, $2, runs, $3, $4::bytea, $5::bigint, $5, $6::bytea, $7::bytea FROM counted RETURNING place`;

const DROP = `
  WITH dropped AS (
    UPDATE graphc_runs SET status = 'cancelled', outcome = $3, request = NULL, updated = $2, ended = $2, expires = $2
    WHERE id = $1 AND ${UNTOUCHED} RETURNING thread)
  UPDATE graphc_threads t SET ended = ended + 1 FROM dropped WHERE t.thread = dropped.thread RETURNING 1`;

const EXPIRE = `
  WITH expired AS (
    UPDATE graphc_runs SET expires = NULL
    WHERE id IN (SELECT id FROM graphc_runs WHERE expires <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED) RETURNING id),
  dropped AS (DELETE FROM graphc_run_events WHERE run IN (SELECT id FROM expired))
  SELECT FROM expired`;

export function postgresQueue(db: Postgres): RunQueue {
  const optional = (name: string | undefined): Buffer | null => (name === undefined ? null : bytes(name));
  return {
    ...queueReads(sqlOf(db)),
    async add({ id, thread, graph, owner, host, created, details, request }, most) {
      const values = [...[id, thread, graph, host].map(bytes), created, bytes(details), bytes(request)];
      return (await db.query<{ place: number }>(ADD, ...values, optional(owner), most))[0]?.place;
    },
    async take(thread, host, { name, owner, ms }) {
      const statement = holding(name, owner, ms);
      const first = `SELECT id FROM graphc_runs WHERE thread = ${statement.bytes(thread)} AND ended IS NULL ORDER BY place LIMIT 1`;
      const take = `UPDATE graphc_runs SET status = 'running', starts = starts + 1, crashes = ${CRASHES_ONCE_TAKEN},
        updated = ${statement.value(Date.now(), "bigint")}
        WHERE id = (${first}) AND ended IS NULL AND host = ${statement.bytes(host)} AND EXISTS (SELECT FROM held)
        RETURNING ${RUN_COLUMNS}, request`;
      const [row] = await db.query<Columns>(...statement.ending(take));
      return row && { ...queueRow(row), request: blob(row["request"]) };
    },
    save: async (hold, progress) => (await db.query(...saving(hold, progress).ending("SELECT FROM held"))).length > 0,
    async stop(thread, from, to, stop) {
      const sql = `UPDATE graphc_runs SET stop = coalesce(stop, $4)
        WHERE thread = $1 AND place BETWEEN $2 AND $3 AND ended IS NULL`;
      await db.query(sql, bytes(thread), from, to, stop);
    },
    drop: async (id, time, outcome) => (await db.query(DROP, bytes(id), time, bytes(outcome))).length > 0,
    expire: async (time, limit) => (await db.query(EXPIRE, time, limit)).length,
  };
}

function releasing({ name, owner }: Hold): Statement {
  const statement = new Statement(bytes(name), owner);
  statement.with("held AS (DELETE FROM graphc_leases WHERE thread = $1 AND owner = $2 RETURNING 1)");
  return statement;
}

/** An ending comes with no rows, since one statement may change the thread's row in the index only once. */
function saving(hold: Hold, { run, time, rows, seq, batch, hasWorked, ending }: Progress): Statement {
  const statement = ending?.releases ? releasing(hold) : holding(hold.name, hold.owner, hold.ms);
  if (rows.length > 0) saveRows(statement, statement.bytes(run.thread), rows);
  const now = statement.value(time, "bigint");
  const changes = [`updated = ${now}`];
  if (seq !== undefined) changes.push(`seq = ${statement.value(seq, "bigint")}`);
  if (batch) changes.push(`batches = ${statement.value(batch.seq, "integer")}`);
  if (hasWorked) changes.push("crashes = 0");
  if (ending) changes.push(`status = ${statement.value(ending.status, "text")}`);
  const isOver = ending !== undefined && ending.status !== "queued";
  if (isOver) {
    const expires = statement.value(ending.expires, "bigint");
    changes.push(`outcome = ${statement.bytes(ending.outcome)}, request = NULL, ended = ${now}, expires = ${expires}`);
  }
  statement.with(`moved AS (
    UPDATE graphc_runs SET ${changes.join(", ")}
    WHERE id = ${statement.bytes(run.id)} AND ended IS NULL AND EXISTS (SELECT FROM held) RETURNING id, thread)`);
  if (batch) {
    statement.with(`emitted AS (
      INSERT INTO graphc_run_events SELECT id, ${statement.value(batch.seq, "integer")}, ${statement.bytes(batch.data)} FROM moved
      ON CONFLICT DO NOTHING)`);
  }
  if (isOver)
    statement.with(
      "counted AS (UPDATE graphc_threads t SET ended = ended + 1 FROM moved WHERE t.thread = moved.thread)",
    );
  return statement;
}
