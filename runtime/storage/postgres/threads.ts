import { closingOnError, stored, type Access } from "../../saving/storage.js";
import { NEWEST } from "../../threads/log.js";
import type { Row, StorageMethods, ThreadStorage } from "../../threads/storage.js";
import { formatTwoTables, UPGRADE } from "../sql/tables.js";
import { bytes, DATABASE, openPostgres } from "./database.js";
import type { Pool } from "./pool.js";
import type { Upgrade } from "./schema.js";
import { Statement } from "./statement.js";
import { postgresIndex, saveSummaries } from "./thread-index.js";

const THREAD_TABLES = {
  graphc_checkpoints: "thread bytea, seq bigint, data bytea NOT NULL, PRIMARY KEY (thread, seq)",
  graphc_leases: "thread bytea PRIMARY KEY, owner text NOT NULL, lapses timestamptz NOT NULL",
};

const ADDED = formatTwoTables("bytea", "bytea");

/** With these keys, deleting a thread also takes a run that is added at that moment. */
const FORMAT_TWO: Upgrade = {
  tables: {
    ...ADDED,
    graphc_metadata: `${ADDED.graphc_metadata}, FOREIGN KEY (thread) REFERENCES graphc_threads ON DELETE CASCADE`,
    graphc_runs: `${ADDED.graphc_runs}, FOREIGN KEY (thread) REFERENCES graphc_threads ON DELETE CASCADE`,
    graphc_run_events: `${ADDED.graphc_run_events}, FOREIGN KEY (run) REFERENCES graphc_runs ON DELETE CASCADE`,
  },
  statements: UPGRADE,
};

/** Leases go by the database's clock, so the servers' own need not agree. */
const LAPSES = "clock_timestamp() + $3 * interval '1 millisecond'";

const CLAIM = `
  INSERT INTO graphc_leases VALUES ($1, $2, ${LAPSES})
  ON CONFLICT (thread) DO UPDATE SET owner = $2, lapses = ${LAPSES} WHERE graphc_leases.lapses <= clock_timestamp()
  RETURNING 1`;

/** A statement whose part `held` renews a lease. The lock on the lease's row holds off a rival's claim. */
export function holding(name: string, owner: string, ms: number): Statement {
  const statement = new Statement(bytes(name), owner, ms);
  statement.with(`held AS (UPDATE graphc_leases SET lapses = ${LAPSES} WHERE thread = $1 AND owner = $2 RETURNING 1)`);
  return statement;
}

/** Adds rows, if the part `held` has one. `thread` is a placeholder. */
export function saveRows(statement: Statement, thread: string, rows: readonly Row[]): void {
  if (rows.length === 0) return;
  statement.with(`added AS (
    INSERT INTO graphc_checkpoints SELECT ${thread}, seq, data
    FROM ${statement.table(rows, { seq: "bigint", data: "bytea" })}, held
    ON CONFLICT (thread, seq) DO UPDATE SET data = excluded.data)`);
  saveSummaries(statement, thread, rows, "held");
}

/** One step down the index for each thread. For a DISTINCT, the planner may read the rest of the table on every page. */
const LIST_AFTER = `
  WITH RECURSIVE found (thread, place) AS (
    SELECT $1::bytea, 0
    UNION ALL
    SELECT (SELECT c.thread FROM graphc_checkpoints c WHERE c.thread > found.thread ORDER BY c.thread LIMIT 1), place + 1
    FROM found WHERE thread IS NOT NULL AND place < $2)
  SELECT thread FROM found WHERE place > 0 AND thread IS NOT NULL ORDER BY place`;

export async function postgresThreads(
  urlOrPool: string | Pool,
  schema: string | undefined,
  access: Access,
): Promise<ThreadStorage & StorageMethods> {
  const db = await openPostgres(urlOrPool, schema, THREAD_TABLES, access);
  const isIndexed = await closingOnError(db, () => stored("upgrade the database", () => db.upgrade(FORMAT_TWO)));
  const storage: StorageMethods = {
    claim: async (thread, owner, ms) => (await db.query(CLAIM, bytes(thread), owner, ms)).length > 0,
    async write(thread, owner, ms, rows, dropBelow) {
      const statement = holding(thread, owner, ms);
      if (dropBelow !== undefined) {
        statement.with(`dropped AS (DELETE FROM graphc_checkpoints
          WHERE thread = $1 AND seq < ${statement.value(dropBelow, "bigint")} AND EXISTS (SELECT FROM held))`);
      }
      if (dropBelow === NEWEST && isIndexed)
        statement.with("forgotten AS (DELETE FROM graphc_threads WHERE thread = $1 AND EXISTS (SELECT FROM held))");
      saveRows(statement, "$1", rows);
      return (await db.query(...statement.ending("SELECT FROM held"))).length > 0;
    },
    async release(thread, owner) {
      await db.query("DELETE FROM graphc_leases WHERE thread = $1 AND owner = $2", bytes(thread), owner);
    },
    async isHeld(thread) {
      const sql = "SELECT FROM graphc_leases WHERE thread = $1 AND lapses > clock_timestamp()";
      return (await db.query(sql, bytes(thread))).length > 0;
    },
    async read(thread, upTo, limit) {
      const sql = "SELECT seq, data FROM graphc_checkpoints WHERE thread = $1 AND seq <= $2 ORDER BY seq DESC LIMIT $3";
      const rows = await db.query<{ seq: string; data: Buffer }>(sql, bytes(thread), upTo, limit);
      return rows.map(({ seq, data }) => ({ seq: Number(seq), data }));
    },
    list: async () =>
      (await db.query<{ thread: Buffer }>("SELECT DISTINCT thread FROM graphc_checkpoints")).map(({ thread }) =>
        thread.toString(),
      ),
    listAfter: async (after, limit) =>
      (await db.query<{ thread: Buffer }>(LIST_AFTER, bytes(after), limit)).map(({ thread }) => thread.toString()),
    close: () => db.close(),
  };
  return Object.assign(storage, { [DATABASE]: db }, isIndexed && { index: postgresIndex(db) });
}
