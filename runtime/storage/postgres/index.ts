// `graphc/postgres`: threads and a store that many servers can share. Names are stored as bytes, so that neither the
// database's encoding nor its collation matters.
import { closingOnError, refuseOthers, refuseUnknown } from "../../saving/storage.js";
import type { ItemStorage } from "../../store/storage.js";
import type { Store } from "../../dsl/store.js";
import { createStore, type StoreOptions } from "../../store/store.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../../threads/checkpointer.js";
import type { ThreadStorage } from "../../threads/storage.js";
import { DATABASE, openPostgres } from "./database.js";
import type { Pool } from "./pool.js";

export type { Pool };

export interface PostgresOptions {
  /** The one schema that holds the tables, whatever the search path is. It is made if need be. */
  schema?: string | undefined;
}

const THREAD_TABLES = {
  graphc_checkpoints: "thread bytea, seq bigint, data bytea NOT NULL, PRIMARY KEY (thread, seq)",
  graphc_leases: "thread bytea PRIMARY KEY, owner text NOT NULL, lapses timestamptz NOT NULL",
};

const ITEM_TABLES = { graphc_items: "path bytea, name bytea, data bytea NOT NULL, PRIMARY KEY (path, name)" };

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

export async function postgresCheckpointer(
  urlOrPool: string | Pool,
  options: CheckpointerOptions & PostgresOptions = {},
): Promise<Checkpointer> {
  // A misspelt `schema` must not make tables in another.
  refuseUnknown(options, ["schema", "leaseMs"]);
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

function bytes(value: string | Uint8Array): Buffer {
  return typeof value === "string" ? Buffer.from(value) : Buffer.from(value.buffer, value.byteOffset, value.length);
}

export async function postgresStorage(urlOrPool: string | Pool, options: PostgresOptions = {}): Promise<ThreadStorage> {
  refuseOthers(options, ["schema"]);
  const db = await openPostgres(urlOrPool, options.schema, THREAD_TABLES);
  const storage: ThreadStorage = {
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
    close: () => db.close(),
  };
  return Object.assign(storage, { [DATABASE]: db });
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
