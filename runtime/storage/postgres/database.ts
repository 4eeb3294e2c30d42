import { setTimeout } from "node:timers/promises";
import { GraphError, invalidInput } from "../../dsl/errors.js";
import { stored, type Access } from "../../saving/storage.js";
import { createPool, type Pool } from "./pool.js";
import {
  checkSchema,
  inSchema,
  prepareTables,
  requireTables,
  upgradeTables,
  type Tables,
  type Upgrade,
} from "./schema.js";
import { stoppingOnServer } from "./timeout.js";

export interface Postgres {
  /** `sql` names each table bare, as `graphc_…`, and holds nothing of the user's. */
  query<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
  /** Makes more tables, which refer to the first, if need be. */
  prepare(tables: Tables): Promise<void>;
  /** Adds the tables of a later format beside the first, if it may. Gives whether they are there. */
  upgrade(upgrade: Upgrade): Promise<boolean>;
  close(): Promise<void>;
  isClosed(): boolean;
}

/** The database behind each storage of threads that is on PostgreSQL. */
export const DATABASE = Symbol.for("graphc.postgres");

/** A serialization failure and a deadlock. Either has rolled its transaction back. */
const CONFLICTS = new Set<unknown>(["40001", "40P01"]);
const MOST_TRIES = 20;

const failedQueries = new WeakSet<object>();

/** Whether an error comes from a query that failed, which may pass, and not from what a row holds. */
export function isOutage(error: unknown): boolean {
  return error instanceof GraphError && error.code === "storage" && failedQueries.has(error.cause as object);
}

function failedQuery(error: unknown): Error {
  const failure = typeof error === "object" && error !== null ? (error as Error) : new Error(String(error));
  failedQueries.add(failure);
  return failure;
}

/** Where the default isolation is stricter than READ COMMITTED, even a save and its own renewal can conflict. */
async function send(pool: Pool, sql: string, values?: unknown[]): Promise<unknown[]> {
  for (let tries = 1; ; tries++) {
    try {
      return (await pool.query(sql, values)).rows;
    } catch (error) {
      if (tries === MOST_TRIES || !CONFLICTS.has((error as { code?: unknown }).code)) throw failedQuery(error);
    }
    await setTimeout(Math.random() * 5 * tries);
  }
}

/** Connects, and makes the tables if need be. A pool that was given stays open on `close`. */
export function openPostgres(
  source: string | Pool,
  schema: string | undefined,
  tables: Tables,
  access: Access = "create",
): Promise<Postgres> {
  return stored("open the database", async () => {
    if (typeof source === "string" ? source === "" : typeof (source as Pool | undefined)?.query !== "function") {
      throw invalidInput("PostgreSQL needs a connection URL or a pg.Pool");
    }
    checkSchema(schema);
    const own = typeof source === "string" ? await createPool(source) : undefined;
    const pool = stoppingOnServer(own ?? (source as Pool), own !== undefined);
    let closing: Promise<void> | undefined;
    const running = new Set<Promise<unknown>>();
    const query = async (sql: string, values?: unknown[]): Promise<never[]> => {
      if (closing) throw failedQuery(new Error("it is closed"));
      const sent = send(pool, sql, values).finally(() => running.delete(sent));
      running.add(sent);
      return (await sent) as never[];
    };
    const postgres: Postgres = {
      query: (sql, ...values) => query(inSchema(schema, sql), values),
      prepare: (more) => prepareTables(query, schema, more, Object.keys(tables)[0]),
      upgrade: (upgrade) => upgradeTables(query, schema, upgrade, Object.keys(tables)[0]!, access === "create"),
      // A pool that is ending never serves the queries that still wait for a connection.
      close: () => (closing ??= Promise.allSettled(running).then(() => own?.end())),
      isClosed: () => closing !== undefined,
    };
    try {
      await (access === "create" ? prepareTables : requireTables)(query, schema, tables);
    } catch (error) {
      await postgres.close();
      throw error;
    }
    return postgres;
  });
}

export function bytes(value: string | Uint8Array): Buffer {
  return typeof value === "string" ? Buffer.from(value) : Buffer.from(value.buffer, value.byteOffset, value.length);
}
