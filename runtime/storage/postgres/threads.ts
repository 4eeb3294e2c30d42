import type { Access } from "../../saving/storage.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { bytes, DATABASE, openPostgres } from "./database.js";
import type { Pool } from "./pool.js";

const THREAD_TABLES = {
  graphc_checkpoints: "thread bytea, seq bigint, data bytea NOT NULL, PRIMARY KEY (thread, seq)",
  graphc_leases: "thread bytea PRIMARY KEY, owner text NOT NULL, lapses timestamptz NOT NULL",
};

/** Leases go by the database's clock, so the servers' own need not agree. */
const LAPSES = "clock_timestamp() + $3 * interval '1 millisecond'";

const CLAIM = `
  INSERT INTO graphc_leases VALUES ($1, $2, ${LAPSES})
  ON CONFLICT (thread) DO UPDATE SET owner = $2, lapses = ${LAPSES} WHERE graphc_leases.lapses <= clock_timestamp()
  RETURNING 1`;

/** One statement, so one transaction and one round trip. The lock on the lease's row holds off a rival's claim. */
const WRITE = `
  WITH held AS (UPDATE graphc_leases SET lapses = ${LAPSES} WHERE thread = $1 AND owner = $2 RETURNING 1),
  dropped AS (DELETE FROM graphc_checkpoints WHERE thread = $1 AND seq < $4 AND EXISTS (SELECT FROM held)),
  added AS (
    INSERT INTO graphc_checkpoints SELECT $1, seq, data FROM unnest($5::bigint[], $6::bytea[]) AS given (seq, data), held
    ON CONFLICT (thread, seq) DO UPDATE SET data = excluded.data)
  SELECT FROM held`;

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
): Promise<Required<ThreadStorage>> {
  const db = await openPostgres(urlOrPool, schema, THREAD_TABLES, access);
  const storage: Required<ThreadStorage> = {
    claim: async (thread, owner, ms) => (await db.query(CLAIM, bytes(thread), owner, ms)).length > 0,
    async write(thread, owner, ms, rows, dropBelow = 0) {
      const [seqs, data] = [rows.map((row) => row.seq), rows.map((row) => bytes(row.data))];
      return (await db.query(WRITE, bytes(thread), owner, ms, dropBelow, seqs, data)).length > 0;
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
  return Object.assign(storage, { [DATABASE]: db });
}
