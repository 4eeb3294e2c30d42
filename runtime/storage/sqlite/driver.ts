// Finds a SQLite that is safe to share between processes. Up to 3.51.2, a checkpoint that meets another connection's
// reset of the write-ahead log can lose commits: https://sqlite.org/wal.html#walresetbug
import { GraphError, messageOf } from "../../dsl/errors.js";

export type Parameter = string | number | Uint8Array | null;

export interface Statement {
  run(...parameters: Parameter[]): { changes: number | bigint };
  all(...parameters: Parameter[]): unknown[];
}

/** The part of `node:sqlite`'s `DatabaseSync` that graphc uses. */
export interface Connection {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

type DatabaseClass = new (file: string, options?: { readOnly: boolean }) => Connection;

/**
 * Both have one API. The package is optional, so that graphc installs and builds where it has no binary. It comes first
 * since Node 20 lacks the other, and later versions warn of it.
 */
const DRIVERS = ["@photostructure/sqlite", "node:sqlite"];

const FIRST_SAFE = "3.51.3";

let loading: Promise<DatabaseClass> | undefined;

export function loadDriver(): Promise<DatabaseClass> {
  return (loading ??= findDriver());
}

async function findDriver(): Promise<DatabaseClass> {
  const problems: string[] = [];
  for (const name of DRIVERS) {
    try {
      const { DatabaseSync } = (await import(name)) as { DatabaseSync: DatabaseClass };
      const version = versionOf(DatabaseSync);
      if (version.localeCompare(FIRST_SAFE, "en", { numeric: true }) >= 0) return DatabaseSync;
      problems.push(`${name} has SQLite ${version}`);
    } catch (error) {
      problems.push(`${name} did not load (${messageOf(error).split("\n")[0]})`);
    }
  }
  throw new GraphError(
    "storage",
    `graphc/sqlite needs SQLite ${FIRST_SAFE} or later, and ${problems.join(", and ")}; run npm install ${DRIVERS[0]}@1, or use a newer Node`,
  );
}

function versionOf(Database: DatabaseClass): string {
  const database = new Database(":memory:");
  try {
    return (database.prepare("SELECT sqlite_version() AS version").all()[0] as { version: string }).version;
  } finally {
    database.close();
  }
}
