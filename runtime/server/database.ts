import path from "node:path";
import { invalidInput } from "../dsl/errors.js";
import type { Store } from "../dsl/store.js";
import { closingOnError } from "../saving/storage.js";
import { postgresCheckpointer, postgresStore } from "../storage/postgres/index.js";
import { isPostgresUrl } from "../storage/postgres/pool.js";
import { ignoreFolder } from "../storage/sqlite/ignore.js";
import { sqliteCheckpointer, sqliteStore } from "../storage/sqlite/index.js";
import type { Checkpointer } from "../threads/checkpointer.js";
import type { ServerOptions } from "./options.js";

const USUAL_FILE = path.join(".graphc", "threads.db");
const LEASE_MS = 15_000;

export interface Database {
  checkpointer: Checkpointer;
  store: Store | undefined;
  /** Closes what was opened here. */
  close(): Promise<void>;
}

export async function openDatabase(options: ServerOptions): Promise<Database> {
  const { database = USUAL_FILE, schema, leaseMs = LEASE_MS, cacheBytes, key, classes } = options;
  if (options.checkpointer) return { checkpointer: options.checkpointer, store: options.store, async close() {} };
  const isUrl = isPostgresUrl(database);
  if (!isUrl && schema !== undefined) throw invalidInput("schema is for PostgreSQL, and the database is a file");
  const saving = { key, classes, ...(isUrl && { schema }) };
  const checkpointer = await (isUrl ? postgresCheckpointer : sqliteCheckpointer)(database, {
    ...saving,
    leaseMs,
    cacheBytes,
  });
  return closingOnError(checkpointer, async () => {
    if (database === USUAL_FILE) ignoreFolder(path.dirname(USUAL_FILE));
    const own = options.store ? undefined : await (isUrl ? postgresStore : sqliteStore)(database, saving);
    const close = async (): Promise<void> => {
      await Promise.all([checkpointer.close(), own?.close()]);
    };
    return { checkpointer, store: options.store ?? own, close };
  });
}
