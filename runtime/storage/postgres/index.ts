// `graphc/postgres`: threads and a store that many servers can share. Names are stored as bytes, so that neither the
// database's encoding nor its collation matters.
import { closingOnError, refuseOthers, refuseUnknown } from "../../saving/storage.js";
import type { ItemStorage } from "../../store/storage.js";
import type { Store } from "../../dsl/store.js";
import { createStore, type StoreOptions } from "../../store/store.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../../threads/checkpointer.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { bytes, openPostgres } from "./database.js";
import type { Pool } from "./pool.js";
import { postgresThreads } from "./threads.js";

export type { Pool };

export interface PostgresOptions {
  /** The one schema that holds the tables, whatever the search path is. It is made if need be. */
  schema?: string | undefined;
}

const ITEM_TABLES = { graphc_items: "path bytea, name bytea, data bytea NOT NULL, PRIMARY KEY (path, name)" };

export async function postgresCheckpointer(
  urlOrPool: string | Pool,
  options: CheckpointerOptions & PostgresOptions = {},
): Promise<Checkpointer> {
  // A misspelt `schema` must not make tables in another.
  refuseUnknown(options, ["schema", "leaseMs", "cacheBytes"]);
  const storage = await postgresStorage(urlOrPool, { schema: options.schema });
  return closingOnError(storage, () => createCheckpointer(storage, withoutSchema(options)));
}

export async function postgresStore(
  urlOrPool: string | Pool,
  options: StoreOptions & PostgresOptions = {},
): Promise<Store> {
  refuseUnknown(options, ["schema", "embed"]);
  const storage = await postgresItems(urlOrPool, options.schema);
  return closingOnError(storage, () => createStore(storage, withoutSchema(options)));
}

/** An inherited `key` still counts, so the prototype stays. */
function withoutSchema<Options extends PostgresOptions>(options: Options): Options {
  const { schema: _schema, ...others } = options;
  return Object.setPrototypeOf(others, options) as Options;
}

export async function postgresStorage(urlOrPool: string | Pool, options: PostgresOptions = {}): Promise<ThreadStorage> {
  refuseOthers(options, ["schema"]);
  return postgresThreads(urlOrPool, options.schema, "create");
}

async function postgresItems(urlOrPool: string | Pool, schema: string | undefined): Promise<ItemStorage> {
  const db = await openPostgres(urlOrPool, schema, ITEM_TABLES);
  // No UTF-8 text has this byte.
  const below = (high: string | undefined): Buffer => bytes(high ?? Uint8Array.of(0xff));
  return {
    get: async (path, name) =>
      (
        await db.query<{ data: Buffer }>(
          "SELECT data FROM graphc_items WHERE path = $1 AND name = $2",
          bytes(path),
          bytes(name),
        )
      )[0]?.data,
    async put(path, name, data) {
      const sql = "INSERT INTO graphc_items VALUES ($1, $2, $3) ON CONFLICT (path, name) DO UPDATE SET data = $3";
      await db.query(sql, bytes(path), bytes(name), bytes(data));
    },
    async delete(path, name) {
      await db.query("DELETE FROM graphc_items WHERE path = $1 AND name = $2", bytes(path), bytes(name));
    },
    async scan(low, high, after, limit) {
      const sql = `SELECT path, name, data FROM graphc_items
        WHERE (path, name) ${after ? ">" : ">="} ($1, $2) AND path < $3 ORDER BY path, name LIMIT $4`;
      const rows = await db.query<Record<"path" | "name" | "data", Buffer>>(
        sql,
        ...(after ?? [low, ""]).map(bytes),
        below(high),
        limit,
      );
      return rows.map(({ path, name, data }) => ({ path: path.toString(), name: name.toString(), data }));
    },
    async paths(low, high) {
      const sql = "SELECT DISTINCT path FROM graphc_items WHERE path >= $1 AND path < $2 ORDER BY path";
      return (await db.query<{ path: Buffer }>(sql, bytes(low), below(high))).map(({ path }) => path.toString());
    },
    close: () => db.close(),
  };
}
