import { setImmediate } from "node:timers/promises";
import type { Access } from "../../saving/storage.js";
import { yielding } from "../../saving/yielding.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { bytesOf, openSqlite, textOf } from "./database.js";

const THREAD_TABLES = {
  graphc_checkpoints: "(thread TEXT NOT NULL, seq INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (thread, seq))",
  graphc_leases: "(thread TEXT PRIMARY KEY, owner TEXT NOT NULL, lapses INTEGER NOT NULL) WITHOUT ROWID",
};

export async function sqliteThreads(path: string, access: Access): Promise<Required<ThreadStorage>> {
  const db = await openSqlite(path, THREAD_TABLES, access);
  return yielding<Required<ThreadStorage>>({
    async claim(thread, owner, ms) {
      // The time is read under the lock, since waiting for that can take longer than a lease.
      return db.write((run) => {
        const sql = `INSERT INTO graphc_leases VALUES (?, ?, ?)
          ON CONFLICT (thread) DO UPDATE SET owner = excluded.owner, lapses = excluded.lapses WHERE lapses <= ?`;
        return run(sql, thread, owner, Date.now() + ms, Date.now()) > 0;
      });
    },
    async write(thread, owner, ms, rows, dropBelow) {
      // The driver is synchronous. Tasks that finish meanwhile share the next save, and its sync.
      await setImmediate();
      return db.write((run) => {
        const renew = "UPDATE graphc_leases SET lapses = ? WHERE thread = ? AND owner = ?";
        if (run(renew, Date.now() + ms, thread, owner) === 0) return false;
        if (dropBelow !== undefined)
          run("DELETE FROM graphc_checkpoints WHERE thread = ? AND seq < ?", thread, dropBelow);
        for (const { seq, data } of rows)
          run("INSERT OR REPLACE INTO graphc_checkpoints VALUES (?, ?, ?)", thread, seq, data);
        return true;
      });
    },
    async release(thread, owner) {
      await db.write((run) => run("DELETE FROM graphc_leases WHERE thread = ? AND owner = ?", thread, owner));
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
      return rows.map(({ number, data }) => ({ seq: number, data: bytesOf(data) }));
    },
    async list() {
      const sql = "SELECT CAST(thread AS BLOB) AS bytes FROM graphc_checkpoints GROUP BY thread";
      return (await db.all<{ bytes: unknown }>(sql)).map(({ bytes }) => textOf(bytes));
    },
    async listAfter(after, limit) {
      const sql = `SELECT CAST(thread AS BLOB) AS bytes FROM graphc_checkpoints
        WHERE thread > ? GROUP BY thread ORDER BY thread LIMIT ?`;
      return (await db.all<{ bytes: unknown }>(sql, after, limit)).map(({ bytes }) => textOf(bytes));
    },
    close: async () => db.close(),
  });
}
