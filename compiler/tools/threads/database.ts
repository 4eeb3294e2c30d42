// Opens the database that the flags name. It must be there already: nothing is made.
import fs from "node:fs";
import { GraphError } from "../../../runtime/dsl/errors.js";
import { Envelope } from "../../../runtime/saving/envelope.js";
import { escapeName } from "../../../runtime/saving/names.js";
import type { Access } from "../../../runtime/saving/storage.js";
import { isPostgresUrl } from "../../../runtime/storage/postgres/pool.js";
import { Log } from "../../../runtime/threads/log.js";
import type { StorageMethods } from "../../../runtime/threads/storage.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { printable } from "../../diagnostics/printable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { quote } from "../../diagnostics/words.js";

export interface DatabaseFlags {
  database: string;
  schema?: string;
}

export interface Database {
  /** As a message names it, with no password. */
  name: string;
  storage: StorageMethods;
  envelope: Envelope;
}

const HELP = "--database takes a SQLite file, or a URL that starts with postgres://";

/** What was meant for a server may hold a password, so it is never shown. */
const LIKE_A_SERVER = /^\s*[a-z][\w+.:-]+:\/|:.*@|password\s*=/is;

/** Gives the exit status of `work`. A failure of the storage becomes one line for the user. */
export async function withDatabase(
  flags: DatabaseFlags,
  access: Exclude<Access, "create">,
  work: (database: Database) => Promise<number>,
): Promise<number> {
  // With 2>&1, a reader such as `head` closes this too. `print` learns of it from its write.
  process.stderr.on("error", () => {});
  let database: Database | undefined;
  try {
    const envelope = envelopeOf(process.env.GRAPHC_KEY);
    database = { envelope, ...(await (isPostgresUrl(flags.database) ? openServer : openFile)(flags, access)) };
    return await work(database);
  } catch (error) {
    throw error instanceof GraphError || error instanceof UsageError ? new UsageError(printable(error.message)) : error;
  } finally {
    await database?.storage.close();
  }
}

function envelopeOf(key: string | undefined): Envelope {
  try {
    return new Envelope(key);
  } catch {
    throw new UsageError(`GRAPHC_KEY ${key ? "is too short" : "is empty"}; a key has at least 32 bytes`);
  }
}

async function openServer({ database, schema }: DatabaseFlags, access: Access): Promise<Omit<Database, "envelope">> {
  const { postgresThreads } = await import("../../../runtime/storage/postgres/threads.js");
  const url = URL.parse(database);
  const server = url?.host ? `postgres://${url.host}${url.pathname}` : "PostgreSQL";
  try {
    const storage = await postgresThreads(database, schema, access);
    return { name: schema === undefined ? server : `the schema ${quote(schema)} of ${server}`, storage };
  } catch (error) {
    // In a URL that is refused, part of the password can pass for the host.
    if (!(error instanceof GraphError) || error.code === "invalid-input") throw error;
    throw new UsageError(`${server}: ${error.message}`);
  }
}

async function openFile({ database, schema }: DatabaseFlags, access: Access): Promise<Omit<Database, "envelope">> {
  if (database === "") throw new UsageError(`--database or GRAPHC_DATABASE_URL is empty; ${HELP}`);
  if (LIKE_A_SERVER.test(database) && !fs.existsSync(database))
    throw new UsageError(`the database is neither a file nor a PostgreSQL URL; ${HELP}`);
  if (schema !== undefined) throw new UsageError(`--schema is for PostgreSQL, and ${database} is a SQLite file`);
  try {
    fs.accessSync(database, fs.constants.R_OK | (access === "read" ? 0 : fs.constants.W_OK));
    if (fs.statSync(database).isDirectory()) throw new Error("it is a folder");
  } catch (error) {
    throw new UsageError(`${database} cannot be opened: ${reasonOf(error)}; ${HELP}`);
  }
  const { sqliteThreads } = await import("../../../runtime/storage/sqlite/threads.js");
  try {
    return { name: database, storage: await sqliteThreads(database, access) };
  } catch (error) {
    if (!(error instanceof GraphError && /readonly database|unable to open/.test(error.message))) throw error;
    throw new UsageError(`${error.message}; even to read it, SQLite needs the right to make files in its folder`);
  }
}

export function logOf({ storage, envelope }: Database, id: string): Log {
  return new Log(id, escapeName(id, "A thread's id"), storage, envelope);
}

/** The log of a thread that the user has named. */
export async function existingLog(database: Database, id: string): Promise<Log> {
  const log = logOf(database, id);
  if ((await log.newest()) === 0) throw new UsageError(`there is no thread ${quote(id)} in ${database.name}`);
  return log;
}
