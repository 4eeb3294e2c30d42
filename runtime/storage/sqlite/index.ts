// `graphc/sqlite`: threads and a store in a file, which several processes may share.
import type { ItemStorage } from "../../store/storage.js";
import type { Store } from "../../dsl/store.js";
import { createStore, type StoreOptions } from "../../store/store.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../../threads/checkpointer.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { closingOnError } from "../../saving/storage.js";
import { yielding } from "../../saving/yielding.js";
import { blob, text } from "../sql/sql.js";
import { openSqlite } from "./database.js";
import { sqliteThreads } from "./threads.js";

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
  return sqliteThreads(path, "create");
}

async function sqliteItems(file: string): Promise<ItemStorage> {
  const db = await openSqlite(file, ITEM_TABLES);
  // In SQLite, every text sorts before every blob.
  const below = (high: string | undefined): string | Uint8Array => high ?? Uint8Array.of(0);
  return yielding<ItemStorage>({
    async get(path, name) {
      const sql = "SELECT CAST(data AS BLOB) AS data FROM graphc_items WHERE path = ? AND name = ?";
      const [row] = await db.all<{ data: unknown }>(sql, path, name);
      return row && blob(row.data);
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
      return rows.map(({ folder, key, data }) => ({ path: text(folder), name: text(key), data: blob(data) }));
    },
    async paths(low, high) {
      const sql = `SELECT CAST(path AS BLOB) AS bytes FROM graphc_items
        WHERE path >= ? AND path < ? GROUP BY path ORDER BY path`;
      return (await db.all<{ bytes: unknown }>(sql, low, below(high))).map(({ bytes }) => text(bytes));
    },
    close: async () => db.close(),
  });
}
