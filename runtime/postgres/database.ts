import { GraphError } from "../errors.js";
import { FORMAT, refuseNewer } from "../saving/envelope.js";
import { stored } from "../saving/storage.js";

/** What graphc needs of a `pg.Pool`. */
export interface Pool {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

export interface Postgres {
  query<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}

/** "graphc" in ASCII. It keeps two processes from making the tables at once. */
const LOCK = 0x677261706863;

/** Connects, and makes the tables if need be. A pool that was given stays open on `close`. */
export function openPostgres(source: string | Pool, tables: Readonly<Record<string, string>>): Promise<Postgres> {
  return stored("open the database", async () => {
    if (typeof source === "string" ? source === "" : typeof (source as Pool | undefined)?.query !== "function") {
      throw new GraphError("invalid-input", "PostgreSQL needs a connection URL or a pg.Pool");
    }
    const own = typeof source === "string" ? await createPool(source) : undefined;
    const pool = own ?? (source as Pool);
    let closing: Promise<void> | undefined;
    const postgres: Postgres = {
      async query(sql, ...values) {
        if (closing) throw new Error("it is closed");
        return (await pool.query(sql, values)).rows as never[];
      },
      close: () => (closing ??= own?.end() ?? Promise.resolve()),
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
  const { default: pg } = await import("pg").catch((cause: unknown) => {
    throw new GraphError("storage", "graphc/postgres needs the package pg; run npm install pg", { cause });
  });
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 30_000,
    keepAlive: true,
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
  await pool.query(`
    SELECT pg_advisory_xact_lock(${LOCK});
    CREATE TABLE IF NOT EXISTS graphc_format (version integer PRIMARY KEY);
    INSERT INTO graphc_format SELECT ${FORMAT} WHERE NOT EXISTS (SELECT FROM graphc_format) ON CONFLICT DO NOTHING;
    ${Object.entries(tables)
      .map(([name, columns]) => `CREATE TABLE IF NOT EXISTS ${name} (${columns});`)
      .join("\n")}`);
  await checkFormat();
}
