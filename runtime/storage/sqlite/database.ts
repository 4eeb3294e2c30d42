import fs from "node:fs";
import path from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import { FORMAT, refuseNewer } from "../../saving/envelope.js";
import { stored, type Access } from "../../saving/storage.js";
import { text, type Columns } from "../sql/sql.js";
import { loadDriver, type Connection, type Parameter, type Statement } from "./driver.js";

/** How long to wait for another process to finish its write. */
const BUSY_MS = 15_000;

/** The driver waits with the event loop blocked, so it waits only this long at a time. */
const BLOCKING_MS = 20;

const MOST_STATEMENTS = 256;

/** Runs a statement, and returns how many rows it changed. */
export type RunStatement = (sql: string, ...parameters: Parameter[]) => number;

/** What a transaction does. `all` runs a statement that gives rows. */
type Work<T> = (run: RunStatement, all: (sql: string, ...parameters: Parameter[]) => Columns[]) => T;

/** The database behind each storage of threads that is on SQLite. */
export const SQLITE = Symbol.for("graphc.sqlite");

export interface Sqlite {
  /** Select with `CAST(… AS BLOB)`: damage can leave a value of any type in a column. */
  all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]>;
  /** One transaction, which is durable when it resolves. */
  write<T>(work: Work<T>): Promise<T>;
  /** The same, but all that comes in one turn of the event loop shares a transaction and its sync. `work` may run twice. */
  writeSoon<T>(work: Work<T>): Promise<T>;
  close(): void;
}

/** Opens a file, and makes it and its tables if need be. Several processes may do so at once. */
export async function openSqlite(
  file: string,
  tables: Readonly<Record<string, string>>,
  access: Access = "create",
): Promise<Sqlite> {
  if (typeof file !== "string" || file === "")
    throw invalidInput(`A SQLite path must name a file, and is ${show(file)}`);
  // The driver would take a URL for a remote or a temporary database. It may hold a password, so it is not shown.
  if (/^\s*(file:|[a-z][\w+.:-]+:\/\/)/i.test(file)) throw invalidInput("A SQLite path must name a file, and is a URL");
  return stored(`open ${show(file)}`, async () => {
    const Database = await loadDriver();
    if (access !== "create") fs.accessSync(file);
    else if (file !== ":memory:") fs.mkdirSync(path.dirname(file), { recursive: true });
    const database = new Database(file, { readOnly: access === "read" });
    const sqlite = wrap(database, access);
    try {
      database.exec(`PRAGMA busy_timeout = ${BLOCKING_MS}`);
      await prepare(database, sqlite, file, tables, access);
    } catch (error) {
      database.close();
      throw error;
    }
    return sqlite;
  });
}

/** Where the tables are there already, nothing is written. Nor is it to a database of a newer format. */
async function prepare(
  database: Connection,
  sqlite: Sqlite,
  file: string,
  tables: Readonly<Record<string, string>>,
  access: Access,
): Promise<void> {
  const checkFormat = async (): Promise<void> => {
    const sql = "SELECT CAST(max(version) AS INTEGER) AS version FROM graphc_format";
    refuseNewer((await sqlite.all<{ version: number }>(sql))[0]!.version, `The database ${show(file)}`);
  };
  const found = await sqlite.all<{ name: unknown }>("SELECT CAST(name AS BLOB) AS name FROM sqlite_schema");
  const names = new Set(found.map(({ name }) => text(name)));
  if (names.has("graphc_format")) await checkFormat();
  const missing = ["graphc_format", ...Object.keys(tables)].find((name) => !names.has(name));
  if (missing && access !== "create")
    throw new GraphError("storage", `${show(file)} is no database of graphc's threads: it has no table ${missing}`);
  if (access === "read") return;
  // Without secure_delete, what was deleted stays in the file's free pages.
  await whenUnlocked(() =>
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"),
  );
  if (!missing) return;
  await sqlite.write((run) => {
    run("CREATE TABLE IF NOT EXISTS graphc_format (version INTEGER NOT NULL)");
    run("INSERT INTO graphc_format SELECT ? WHERE NOT EXISTS (SELECT 1 FROM graphc_format)", FORMAT);
    for (const [name, definition] of Object.entries(tables)) run(`CREATE TABLE IF NOT EXISTS ${name} ${definition}`);
  });
  await checkFormat();
}

function isLocked(error: unknown): boolean {
  return /database is locked/.test((error as Error).message);
}

async function whenUnlocked<T>(work: () => T): Promise<T> {
  for (const deadline = performance.now() + BUSY_MS; ;) {
    try {
      return work();
    } catch (error) {
      if (!isLocked(error) || performance.now() > deadline) throw error;
    }
    await setTimeout(5 + Math.random() * 20);
  }
}

function grouped(write: Sqlite["write"]): Sqlite["write"] {
  let group: { works: Work<unknown>[]; results: Promise<unknown[]> } | undefined;
  return async <T>(work: Work<T>): Promise<T> => {
    if (!group) {
      const works: Work<unknown>[] = [];
      const results = setImmediate().then(() => {
        group = undefined;
        return write((run, all) => works.map((one) => one(run, all)));
      });
      group = { works, results };
    }
    const { works, results } = group;
    const at = works.push(work) - 1;
    try {
      return (await results)[at] as T;
    } catch (error) {
      // One write's fault must not fail the others.
      if (works.length === 1 || isLocked(error)) throw error;
      return write(work);
    }
  };
}

function wrap(database: Connection, access: Access): Sqlite {
  const statements = new Map<string, Statement>();
  let isOpen = true;
  const whileOpen = <T>(work: () => T): Promise<T> =>
    whenUnlocked(() => {
      if (!isOpen) throw new Error("it is closed");
      return work();
    });
  const execute = <T>(sql: string, call: (statement: Statement) => T): T => {
    // A search has a statement for each mix of conditions.
    if (statements.size > MOST_STATEMENTS) statements.clear();
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql));
    try {
      return call(statements.get(sql)!);
    } catch (error) {
      // The driver may leave a statement that has failed in progress.
      statements.delete(sql);
      throw error;
    }
  };
  const run: RunStatement = (sql, ...parameters) =>
    execute(sql, (statement) => Number(statement.run(...parameters).changes));
  const all = (sql: string, ...parameters: Parameter[]): never[] =>
    execute(sql, (statement) => statement.all(...parameters) as never[]);
  const write: Sqlite["write"] = (work) =>
    whileOpen(() => {
      database.exec("BEGIN IMMEDIATE");
      try {
        const result = work(run, all);
        database.exec("COMMIT");
        return result;
      } catch (error) {
        // A full disk has rolled it back already.
        if (database.isTransaction) database.exec("ROLLBACK");
        throw error;
      }
    });
  return {
    all: (sql, ...parameters) => whileOpen(() => all(sql, ...parameters)),
    write,
    writeSoon: grouped(write),
    close() {
      if (!isOpen) return;
      isOpen = false;
      // The file stays open until its statements have been collected.
      statements.clear();
      try {
        // The driver leaves the write-ahead log at its full size. Another process may be using it, and is not waited for.
        if (access !== "read") database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      } catch {
        // On a full disk the log stays, and nothing in it is lost.
      }
      database.close();
    },
  };
}
