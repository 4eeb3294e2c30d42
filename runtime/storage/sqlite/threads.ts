import { stored, type Access } from "../../saving/storage.js";
import { yielding } from "../../saving/yielding.js";
import { NEWEST } from "../../threads/log.js";
import type { Row, StorageMethods, ThreadStorage } from "../../threads/storage.js";
import { blob, text } from "../sql/sql.js";
import { openSqlite, SQLITE, type RunStatement } from "./database.js";
import { forget, saveSummary, sqliteIndex, upgrade } from "./thread-index.js";

const THREAD_TABLES = {
  graphc_checkpoints: "(thread TEXT NOT NULL, seq INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (thread, seq))",
  graphc_leases: "(thread TEXT PRIMARY KEY, owner TEXT NOT NULL, lapses INTEGER NOT NULL) WITHOUT ROWID",
};

/** Gives whether `owner` still has the lease. */
export function renew(run: RunStatement, name: string, owner: string, ms: number): boolean {
  return run("UPDATE graphc_leases SET lapses = ? WHERE thread = ? AND owner = ?", Date.now() + ms, name, owner) > 0;
}

export function saveRows(run: RunStatement, thread: string, rows: readonly Row[]): void {
  for (const { seq, data, summary } of rows) {
    run("INSERT OR REPLACE INTO graphc_checkpoints VALUES (?, ?, ?)", thread, seq, data);
    if (summary) saveSummary(run, thread, summary);
  }
}

export async function sqliteThreads(path: string, access: Access): Promise<ThreadStorage & StorageMethods> {
  const db = await openSqlite(path, THREAD_TABLES, access);
  const isIndexed = await stored("upgrade the database", () => upgrade(db, access)).catch((error: unknown) => {
    db.close();
    throw error;
  });
  const methods = yielding<StorageMethods>({
    async claim(thread, owner, ms) {
      // The time is read under the lock, since waiting for that can take longer than a lease.
      return db.writeSoon((run) => {
        const sql = `INSERT INTO graphc_leases VALUES (?, ?, ?)
          ON CONFLICT (thread) DO UPDATE SET owner = excluded.owner, lapses = excluded.lapses WHERE lapses <= ?`;
        return run(sql, thread, owner, Date.now() + ms, Date.now()) > 0;
      });
    },
    async write(thread, owner, ms, rows, dropBelow) {
      // The driver is synchronous. Tasks that finish meanwhile share the next save, and its sync.
      return db.writeSoon((run) => {
        if (!renew(run, thread, owner, ms)) return false;
        if (dropBelow !== undefined)
          run("DELETE FROM graphc_checkpoints WHERE thread = ? AND seq < ?", thread, dropBelow);
        if (dropBelow === NEWEST && isIndexed) forget(run, thread);
        saveRows(run, thread, rows);
        return true;
      });
    },
    async release(thread, owner) {
      await db.writeSoon((run) => run("DELETE FROM graphc_leases WHERE thread = ? AND owner = ?", thread, owner));
    },
    async isHeld(thread) {
      return (
        (await db.all("SELECT 1 FROM graphc_leases WHERE thread = ? AND lapses > ?", thread, Date.now())).length > 0
      );
    },
    async read(thread, upTo, limit) {
      const sql = `SELECT CAST(seq AS INTEGER) AS number, CAST(data AS BLOB) AS data FROM graphc_checkpoints
        WHERE thread = ? AND seq <= ? ORDER BY seq DESC LIMIT ?`;
      const rows = await db.all<{ number: number; data: unknown }>(sql, thread, upTo, limit);
      return rows.map(({ number, data }) => ({ seq: number, data: blob(data) }));
    },
    async list() {
      const sql = "SELECT CAST(thread AS BLOB) AS bytes FROM graphc_checkpoints GROUP BY thread";
      return (await db.all<{ bytes: unknown }>(sql)).map(({ bytes }) => text(bytes));
    },
    async listAfter(after, limit) {
      const sql = `SELECT CAST(thread AS BLOB) AS bytes FROM graphc_checkpoints
        WHERE thread > ? GROUP BY thread ORDER BY thread LIMIT ?`;
      return (await db.all<{ bytes: unknown }>(sql, after, limit)).map(({ bytes }) => text(bytes));
    },
    close: async () => db.close(),
  });
  return { ...methods, ...(isIndexed && { index: sqliteIndex(db), [SQLITE]: db }) };
}
