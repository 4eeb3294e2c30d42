// The three back ends, for tests that must pass on each.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { createCheckpointer, memoryStorage, memoryStore } from "graphc";
import type { Checkpointer, CheckpointerOptions, Store, StoreOptions, ThreadStorage } from "graphc";
import { postgresCheckpointer, postgresStorage, postgresStore } from "graphc/postgres";
import { sqliteCheckpointer, sqliteStorage, sqliteStore } from "graphc/sqlite";
import pg from "pg";
import { afterAll, describe, inject } from "vitest";
import { temporaryFolder } from "./project.js";

/** One empty database. Each call opens another connection to it, which is closed after the file's tests. */
export interface Database {
  /** A path or a URL; empty in memory. */
  address: string;
  storage: () => Promise<ThreadStorage>;
  checkpointer: (options?: CheckpointerOptions) => Promise<Checkpointer>;
  store: (options?: StoreOptions) => Promise<Store>;
}

const open: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(open.splice(0).map((one) => one.close())));

async function closedLater<T extends { close(): Promise<void> }>(opening: T | Promise<T>) {
  const opened = await opening;
  open.push(opened);
  return opened;
}

function at(
  address: string,
  storage: typeof sqliteStorage,
  checkpointer: typeof sqliteCheckpointer,
  store: typeof sqliteStore,
): Database {
  return {
    address,
    storage: () => closedLater(storage(address)),
    checkpointer: (options) => closedLater(checkpointer(address, options)),
    store: (options) => closedLater(store(address, options)),
  };
}

export const BACKENDS = {
  async memory(): Promise<Database> {
    const storage = memoryStorage();
    return {
      address: "",
      storage: async () => storage,
      checkpointer: async (options) => createCheckpointer(storage, options),
      store: async (options) => memoryStore(options),
    };
  },
  async sqlite() {
    return at(path.join(temporaryFolder(), "test.db"), sqliteStorage, sqliteCheckpointer, sqliteStore);
  },
  /** A schema of its own, which is quicker to make than a database. */
  async postgres() {
    const schema = `test_${randomUUID().replaceAll("-", "")}`;
    const client = new pg.Client(`${inject("postgres")}/postgres`);
    await client.connect();
    await client.query(`CREATE SCHEMA ${schema}`);
    await client.end();
    const url = `${inject("postgres")}/postgres?options=${encodeURIComponent(`-c search_path=${schema}`)}`;
    return at(url, postgresStorage, postgresCheckpointer, postgresStore);
  },
};

export type Backend = keyof typeof BACKENDS;

/** Declares some tests for each back end. `create` makes an empty database. */
export function onBackends(
  declare: (create: () => Promise<Database>, name: Backend) => void,
  names = Object.keys(BACKENDS) as Backend[],
) {
  for (const name of names)
    describe.skipIf(name === "postgres" && !inject("postgres"))(name, () => declare(BACKENDS[name], name));
}
