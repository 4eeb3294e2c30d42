// `graphc/sqlite`: threads and a store in a file, which several processes may share.
import { setImmediate } from "node:timers/promises";
import type { ItemStorage } from "../../store/storage.js";
import type { Store } from "../../dsl/store.js";
import { createStore, type StoreOptions } from "../../store/store.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../../threads/checkpointer.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { closingOnError } from "../../saving/storage.js";
import { yielding } from "../../saving/yielding.js";
import { bytesOf, openSqlite, textOf } from "./database.js";

const THREAD_TABLES = {
  graphc_checkpoints: "(thread TEXT NOT NULL, seq INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (thread, seq))",
  graphc_leases: "(thread TEXT PRIMARY KEY, owner TEXT NOT NULL, lapses INTEGER NOT NULL) WITHOUT ROWID",
};

const ITEM_TABLES = {
  graphc_items: "(path TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (path, name))",
};

export async function sqliteCheckpointer(path: string, options?: CheckpointerOptions): Promise<Checkpointer> {
  const storage = await sqliteStorage(path);
  return closingOnError(storage, () => createCheckpointer(storage, options));
}

export async function sqliteStore(path: string, options?: StoreOptions): Promise<Store> {
  const storage = await sqliteItems(path);
  return closingOnError(storage, () => createStore(storage, options));
}

export async function sqliteStorage(path: string): Promise<ThreadStorage> {
  const db = await openSqlite(path, THREAD_TABLES);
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
    close: async () => db.close(),
  });
}

async function sqliteItems(file: string): Promise<ItemStorage> {
  const db = await openSqlite(file, ITEM_TABLES);
  // In SQLite, every text sorts before every blob.
  const below = (high: string | undefined): string | Uint8Array => high ?? Uint8Array.of(0);
  return yielding<ItemStorage>({
    async get(path, name) {
      const sql = "SELECT CAST(data AS BLOB) AS data FROM graphc_items WHERE path = ? AND name = ?";
      const [row] = await db.all<{ data: unknown }>(sql, path, name);
      return row && bytesOf(row.data);
    },
    async put(path, name, data) {
      await db.write((run) => run("INSERT OR REPLACE INTO graphc_items VALUES (?, ?, ?)", path, name, data));
    },
    async delete(path, name) {
      await db.write((run) => run("DELETE FROM graphc_items WHERE path = ? AND name = ?", path, name));
    },
    async scan(low, high, after, limit) {
      const sql = `SELECT CAST(path AS BLOB) AS folder, CAST(name AS BLOB) AS key, CAST(data AS BLOB) AS data
        FROM graphc_items WHERE (path, name) ${after ? ">" : ">="} (?, ?) AND path < ? ORDER BY path, name LIMIT ?`;
      const rows = await db.all<Record<"folder" | "key" | "data", unknown>>(
        sql,
        ...(after ?? [low, ""]),
        below(high),
        limit,
      );
      return rows.map(({ folder, key, data }) => ({ path: textOf(folder), name: textOf(key), data: bytesOf(data) }));
    },
    async paths(low, high) {
      const sql = `SELECT CAST(path AS BLOB) AS bytes FROM graphc_items
        WHERE path >= ? AND path < ? GROUP BY path ORDER BY path`;
      return (await db.all<{ bytes: unknown }>(sql, low, below(high))).map(({ bytes }) => textOf(bytes));
    },
    close: async () => db.close(),
  });
}
