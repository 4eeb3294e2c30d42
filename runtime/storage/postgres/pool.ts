import { GraphError, invalidInput } from "../../dsl/errors.js";

/** What graphc needs of a `pg.Pool`. */
export interface Pool {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** Whether a database's name is for PostgreSQL, and not that of a file. */
export function isPostgresUrl(database: string): boolean {
  return /^((postgres|postgresql|pg):\/\/|socket:)/i.test(database);
}

/** The driver reads a malformed URL as best it can, and then names parts of the password as a host or a database. */
function checkUrl(url: string): void {
  if (/^(\/|socket:)/.test(url)) return;
  const rest = /^(?:postgres|postgresql|pg):\/\/[^/?#]*(.*)$/is.exec(url)?.[1];
  // Past the host, only the value of a parameter may hold an @.
  if (rest !== undefined && !/^[^?]*@|[?&][^=&]*@|#/.test(rest)) return;
  throw invalidInput(
    "A PostgreSQL URL must look like postgres://user:password@host:port/database, with any / ? # or @ in the password percent-encoded",
  );
}

export async function createPool(connectionString: string): Promise<Pool & { end(): Promise<void> }> {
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
