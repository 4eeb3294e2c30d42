import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";
import { GraphError, show } from "../errors.js";
import { FORMAT, refuseNewer } from "../saving/envelope.js";
import { stored } from "../saving/storage.js";

/** How long to wait for another process to finish its write. */
const BUSY_MS = 15_000;

type Parameter = string | number | Uint8Array | null;

export interface Sqlite {
  all<Row>(sql: string, ...parameters: Parameter[]): Row[];
  /** Returns how many rows were changed. */
  run(sql: string, ...parameters: Parameter[]): number;
  transaction<T>(work: () => T): T;
  close(): void;
}

/** Opens a file, and makes it and its tables if need be. Several processes may do so at once. */
export function openSqlite(file: string, tables: string): Promise<Sqlite> {
  return stored(`open ${show(file)}`, async () => {
    // The driver would take a URL for a remote database.
    if (typeof file !== "string" || file === "" || /^[a-z]+:\/\//i.test(file))
      throw new GraphError("invalid-input", `A SQLite path must name a file, and is ${show(file)}`);
    if (file !== ":memory:") fs.mkdirSync(path.dirname(file), { recursive: true });
    const database = new Database(file);
    const sqlite = wrap(database);
    try {
      database.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
      // The change of journal does not wait for a lock as other statements do.
      for (const deadline = Date.now() + BUSY_MS; !prepare(database, sqlite, file, tables, Date.now() > deadline);)
        await setTimeout(5 + Math.random() * 20);
    } catch (error) {
      database.close();
      throw error;
    }
    return sqlite;
  });
}

function prepare(
  database: Database.Database,
  sqlite: Sqlite,
  file: string,
  tables: string,
  isLastTry: boolean,
): boolean {
  try {
    sqlite.transaction(() => {
      database.exec("CREATE TABLE IF NOT EXISTS graphc_format (version INTEGER NOT NULL)");
      const [found] = sqlite.all<{ version: number }>("SELECT version FROM graphc_format");
      if (found) refuseNewer(found.version, `The database ${show(file)}`);
      else sqlite.run("INSERT INTO graphc_format VALUES (?)", FORMAT);
      database.exec(tables);
    });
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    return true;
  } catch (error) {
    if (isLastTry || !/locked|busy/i.test((error as Error).message) || error instanceof GraphError) throw error;
    return false;
  }
}

function wrap(database: Database.Database): Sqlite {
  const statements = new Map<string, Database.Statement>();
  let isOpen = true;
  const execute = <T>(
    sql: string,
    parameters: Parameter[],
    call: (statement: Database.Statement, values: unknown[]) => T,
  ): T => {
    if (!isOpen) throw new Error("it is closed");
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql));
    const values = parameters.map((value) =>
      value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value,
    );
    try {
      return call(statements.get(sql)!, values);
    } catch (error) {
      // A statement that has failed keeps its error, and would give it again.
      statements.delete(sql);
      throw error;
    }
  };
  const run: Sqlite["run"] = (sql, ...parameters) =>
    execute(sql, parameters, (statement, values) => statement.run(values).changes);
  return {
    all: (sql, ...parameters) => execute(sql, parameters, (statement, values) => statement.all(values) as never[]),
    run,
    transaction(work) {
      run("BEGIN IMMEDIATE");
      try {
        const result = work();
        run("COMMIT");
        return result;
      } catch (error) {
        // A full disk has rolled it back already.
        if (database.inTransaction) database.exec("ROLLBACK");
        throw error;
      }
    },
    close() {
      if (!isOpen) return;
      isOpen = false;
      try {
        // The driver leaves the write-ahead log at its full size. Another process may be using it, and is not waited for.
        database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      } finally {
        database.close();
      }
    },
  };
}

/** A column that should hold bytes. Anything else there is damage, and fails its checksum. */
export function bytesOf(column: unknown): Uint8Array {
  return column instanceof ArrayBuffer || column instanceof Uint8Array ? new Uint8Array(column) : new Uint8Array();
}
