// `graphc/sqlite`: threads and a store in a file, which several processes may share.
import { setImmediate } from "node:timers/promises";
import type { ItemRow, ItemStorage } from "../store/storage.js";
import { createStore, type Store, type StoreOptions } from "../store/store.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../threads/checkpointer.js";
import type { ThreadStorage } from "../threads/storage.js";
import { closingOnError } from "../saving/storage.js";
import { bytesOf, openSqlite } from "./database.js";

const THREAD_TABLES = `
  CREATE TABLE IF NOT EXISTS graphc_checkpoints (
    thread TEXT NOT NULL, seq INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (thread, seq));
  CREATE TABLE IF NOT EXISTS graphc_leases (
    thread TEXT PRIMARY KEY, owner TEXT NOT NULL, lapses INTEGER NOT NULL) WITHOUT ROWID`;

const ITEM_TABLES = `
  CREATE TABLE IF NOT EXISTS graphc_items (
    path TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (path, name))`;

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
  return {
    async claim(thread, owner, ms) {
      // The time is read under the lock, since waiting for that can take longer than a lease.
      return db.transaction(() => {
        const sql = `INSERT INTO graphc_leases VALUES (?, ?, ?)
          ON CONFLICT (thread) DO UPDATE SET owner = excluded.owner, lapses = excluded.lapses WHERE lapses <= ?`;
        return db.run(sql, thread, owner, Date.now() + ms, Date.now()) > 0;
      });
    },
    async write(thread, owner, ms, rows, dropBelow) {
      // The driver is synchronous, so without this a run of quick nodes would keep all else from its turn.
      await setImmediate();
      return db.transaction(() => {
        if (
          db.run(
            "UPDATE graphc_leases SET lapses = ? WHERE thread = ? AND owner = ?",
            Date.now() + ms,
            thread,
            owner,
          ) === 0
        )
          return false;
        if (dropBelow !== undefined)
          db.run("DELETE FROM graphc_checkpoints WHERE thread = ? AND seq < ?", thread, dropBelow);
        for (const { seq, data } of rows)
          db.run("INSERT OR REPLACE INTO graphc_checkpoints VALUES (?, ?, ?)", thread, seq, data);
        return true;
      });
    },
    async release(thread, owner) {
      db.run("DELETE FROM graphc_leases WHERE thread = ? AND owner = ?", thread, owner);
    },
    async read(thread, upTo, limit) {
      const sql = "SELECT seq, data FROM graphc_checkpoints WHERE thread = ? AND seq <= ? ORDER BY seq DESC LIMIT ?";
      return db
        .all<{ seq: number; data: unknown }>(sql, thread, upTo, limit)
        .map(({ seq, data }) => ({ seq, data: bytesOf(data) }));
    },
    list: async () =>
      db.all<{ thread: string }>("SELECT DISTINCT thread FROM graphc_checkpoints").map(({ thread }) => thread),
    close: async () => db.close(),
  };
}

async function sqliteItems(file: string): Promise<ItemStorage> {
  const db = await openSqlite(file, ITEM_TABLES);
  // In SQLite, every text sorts before every blob.
  const below = (high: string | undefined): string | Uint8Array => high ?? Uint8Array.of(0);
  return {
    async get(path, name) {
      const [row] = db.all<{ data: unknown }>("SELECT data FROM graphc_items WHERE path = ? AND name = ?", path, name);
      return row && bytesOf(row.data);
    },
    put: async (path, name, data) =>
      void db.run("INSERT OR REPLACE INTO graphc_items VALUES (?, ?, ?)", path, name, data),
    delete: async (path, name) => void db.run("DELETE FROM graphc_items WHERE path = ? AND name = ?", path, name),
    async scan(low, high, after, limit) {
      const sql = `SELECT path, name, data FROM graphc_items
        WHERE (path, name) ${after ? ">" : ">="} (?, ?) AND path < ? ORDER BY path, name LIMIT ?`;
      return db
        .all<ItemRow>(sql, ...(after ?? [low, ""]), below(high), limit)
        .map((row) => ({ ...row, data: bytesOf(row.data) }));
    },
    async paths(low, high) {
      const sql = "SELECT DISTINCT path FROM graphc_items WHERE path >= ? AND path < ? ORDER BY path";
      return db.all<{ path: string }>(sql, low, below(high)).map(({ path }) => path);
    },
    close: async () => db.close(),
  };
}
