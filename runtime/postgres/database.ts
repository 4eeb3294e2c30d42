import { setTimeout } from "node:timers/promises";
import { GraphError } from "../errors.js";
import { FORMAT, refuseNewer } from "../saving/envelope.js";
import { stored } from "../saving/storage.js";

/** What graphc needs of a `pg.Pool`. */
export interface Pool {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

export interface Postgres {
  query<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
  /** Makes more tables, if need be. */
  prepare(tables: Readonly<Record<string, string>>): Promise<void>;
  close(): Promise<void>;
  isClosed(): boolean;
}

/** The database behind each storage of threads that is on PostgreSQL. */
export const DATABASE = Symbol.for("graphc.postgres");

/** "graphc" in ASCII. It keeps two processes from making the tables at once. */
const LOCK = 0x677261706863;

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

/** The driver reads a malformed URL as best it can, and then names parts of the password as a host or a database. */
function checkUrl(url: string): void {
  if (/^(\/|socket:)/.test(url)) return;
  const rest = /^(?:postgres|postgresql|pg):\/\/[^/?#]*(.*)$/is.exec(url)?.[1];
  // Past the host, only the value of a parameter may hold an @.
  if (rest !== undefined && !/^[^?]*@|[?&][^=&]*@|#/.test(rest)) return;
  throw new GraphError(
    "invalid-input",
    "A PostgreSQL URL must look like postgres://user:password@host:port/database, with any / ? # or @ in the password percent-encoded",
  );
}

/** Connects, and makes the tables if need be. A pool that was given stays open on `close`. */
export function openPostgres(source: string | Pool, tables: Readonly<Record<string, string>>): Promise<Postgres> {
  return stored("open the database", async () => {
    if (typeof source === "string" ? source === "" : typeof (source as Pool | undefined)?.query !== "function") {
      throw new GraphError("invalid-input", "PostgreSQL needs a connection URL or a pg.Pool");
    }
    const own = typeof source === "string" ? await createPool(source) : undefined;
    const pool = own ?? (source as Pool);
    let closing: Promise<void> | undefined;
    const running = new Set<Promise<unknown>>();
    const postgres: Postgres = {
      async query(sql, ...values) {
        if (closing) throw failedQuery(new Error("it is closed"));
        const sent = send(pool, sql, values).finally(() => running.delete(sent));
        running.add(sent);
        return (await sent) as never[];
      },
      prepare: (more) => prepare(pool, postgres, more),
      // A pool that is ending never serves the queries that still wait for a connection.
      close: () => (closing ??= Promise.allSettled(running).then(() => own?.end())),
      isClosed: () => closing !== undefined,
    };
    try {
      await prepare(pool, postgres, tables);
    } catch (error) {
      await postgres.close();
      throw error;
    }
    return postgres;
  });
}

async function createPool(connectionString: string): Promise<Pool & { end(): Promise<void> }> {
  checkUrl(connectionString);
  const { default: pg } = await import("pg").catch((cause: unknown) => {
    throw new GraphError("storage", "graphc/postgres needs the package pg; run npm install pg", { cause });
  });
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 30_000,
    // A connection that goes silent would otherwise hold a call for good. `?query_timeout=` in the URL overrides this.
    query_timeout: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    allowExitOnIdle: true,
  });
  // An idle connection that drops is replaced. With no listener, it would end the process.
  return pool.on("error", () => {});
}

/** Where the tables are there already, nothing is created, so a role that may only read and write them will do. */
async function prepare(pool: Pool, postgres: Postgres, tables: Readonly<Record<string, string>>): Promise<void> {
  const checkFormat = async (): Promise<void> => {
    const [found] = await postgres.query<{ version: number | null }>(
      "SELECT max(version) AS version FROM graphc_format",
    );
    refuseNewer(Number(found!.version), "The database");
  };
  const sql = "SELECT name FROM unnest($1::text[]) AS name WHERE to_regclass(name) IS NULL";
  const missing = await postgres.query<{ name: string }>(sql, ["graphc_format", ...Object.keys(tables)]);
  if (!missing.some(({ name }) => name === "graphc_format")) await checkFormat();
  if (missing.length === 0) return;
  // Statements that are sent together are one transaction, which the lock lasts for.
  await send(
    pool,
    `
    SELECT pg_advisory_xact_lock(${LOCK});
    CREATE TABLE IF NOT EXISTS graphc_format (version integer PRIMARY KEY);
    INSERT INTO graphc_format SELECT ${FORMAT} WHERE NOT EXISTS (SELECT FROM graphc_format) ON CONFLICT DO NOTHING;
    ${Object.entries(tables)
      .map(([name, columns]) => `CREATE TABLE IF NOT EXISTS ${name} (${columns});`)
      .join("\n")}`,
  );
  await checkFormat();
}
