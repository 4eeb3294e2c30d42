// Which schema the tables are in, and their making.
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import { FORMAT, refuseNewer } from "../../saving/envelope.js";

/** The columns of each table, by its name. */
export type Tables = Readonly<Record<string, string>>;

/** The tables that a format adds, and what follows their making. */
export interface Upgrade {
  tables: Tables;
  statements: readonly string[];
}

type Query = <Row>(sql: string, values?: unknown[]) => Promise<Row[]>;

/** "graphc" in ASCII. It keeps two processes from making the tables at once. */
const LOCK = 0x677261706863;

const NOT_PERMITTED = "42501";

/** PostgreSQL cuts a longer name short, which could give two tenants one schema. */
const LONGEST_NAME = 63;

/**
 * Marks a table that serves its own schema alone. One without it dates from when a connection took the first tables on
 * its search path, so it may hold the rows of a connection whose first schema is another.
 */
const MARK = "own_schema_only";

const FIND = `
  SELECT name, nspname::text AS schema, current_schema()::text AS first,
    EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND conname = '${MARK}') AS marked
  FROM unnest($1::text[]) AS name
  JOIN pg_class c ON c.oid = to_regclass($2::text || name) JOIN pg_namespace n ON n.oid = relnamespace`;

interface Found {
  name: string;
  schema: string;
  /** The first schema of the search path that exists. */
  first: string;
  marked: boolean;
}

export function checkSchema(schema: unknown): void {
  if (schema === undefined) return;
  if (typeof schema === "string" && /^[^\0\p{Cs}]+$/u.test(schema) && Buffer.byteLength(schema) <= LONGEST_NAME) return;
  throw invalidInput(`schema must be a name of 1 to ${LONGEST_NAME} bytes, and is ${show(schema)}`);
}

/** No parameter can stand for a name. */
function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Puts the tables of a statement in a schema. A setting of the session would not do on a pool that others share. */
export function inSchema(schema: string | undefined, sql: string): string {
  return schema === undefined ? sql : sql.replace(/\bgraphc_/g, (start) => `${quoted(schema)}.${start}`);
}

function findTables(query: Query, schema: string | undefined, names: readonly string[]): Promise<Found[]> {
  return query<Found>(FIND, [["graphc_format", ...names], schema === undefined ? "" : `${quoted(schema)}.`]);
}

async function checkFormat(query: Query, schema: string | undefined): Promise<void> {
  const sql = inSchema(schema, "SELECT max(version) AS version FROM graphc_format");
  refuseNewer(Number((await query<{ version: number | null }>(sql))[0]!.version), "The database");
}

/** Fails where `prepareTables` would make a table. */
export async function requireTables(query: Query, schema: string | undefined, tables: Tables): Promise<void> {
  const found = await findTables(query, schema, Object.keys(tables));
  const usable = found.filter((table) => table.schema === (schema ?? table.first) || !table.marked);
  const has = (name: string): boolean => usable.some((table) => table.name === name);
  if (has("graphc_format")) await checkFormat(query, schema);
  const missing = [...Object.keys(tables), "graphc_format"].find((name) => !has(name));
  if (missing === undefined) return;
  const where = schema === undefined ? "The first schema of the search path" : `The schema ${show(schema)}`;
  throw new GraphError("storage", `${where} holds no threads of graphc: it has no table ${missing}`);
}

/**
 * Where the tables are there already, nothing is created, so a role that may only read and write them will do. `parent`
 * is a table that these refer to.
 */
export async function prepareTables(
  query: Query,
  schema: string | undefined,
  tables: Tables,
  parent?: string,
): Promise<void> {
  const found = await findTables(query, schema, [...Object.keys(tables), ...(parent ? [parent] : [])]);
  const find = (name: string | undefined): Found | undefined => found.find((table) => table.name === name);
  const isOwn = (table: Found): boolean => table.schema === (schema ?? table.first);
  const isUsable = (table: Found | undefined): boolean =>
    table !== undefined && (isOwn(table) || (parent ? table.schema === find(parent)?.schema : !table.marked));

  const missing = Object.entries(tables).filter(([name]) => !isUsable(find(name)));
  const format = find("graphc_format");
  // Tables that are made now get a format of their own, so that of another schema says nothing of them.
  if (format && (isOwn(format) || missing.length === 0)) await checkFormat(query, schema);
  if (!format || missing.length > 0) {
    await create(query, schema, missing);
    await checkFormat(query, schema);
  }
  const shared = found.find((table) => Object.hasOwn(tables, table.name) && isUsable(table) && !isOwn(table));
  if (shared && !parent) warnOfSharing(shared);
}

/** The new tables go where `parent` is, since all who share that must share them. */
export async function upgradeTables(
  query: Query,
  schema: string | undefined,
  { tables, statements }: Upgrade,
  parent: string,
  mayCreate: boolean,
): Promise<boolean> {
  const found = await findTables(query, schema, [parent, ...Object.keys(tables)]);
  const home = found.find(({ name }) => name === parent)!.schema;
  if (Object.keys(tables).every((name) => found.some((table) => table.name === name && table.schema === home)))
    return true;
  if (!mayCreate) return false;
  try {
    await create(query, home, Object.entries(tables), statements);
    return true;
  } catch (error) {
    if ((error as { code?: unknown }).code !== NOT_PERMITTED) throw error;
    process.emitWarning(
      `This role may not upgrade the tables in ${show(home)} to format ${FORMAT}, so findThreads, metadata and serving are off. Stop the processes that use them, open them once as their owner, and grant this role the new tables`,
      { code: "GRAPHC_OLD_FORMAT" },
    );
    return false;
  }
}

async function create(
  query: Query,
  schema: string | undefined,
  tables: [string, string][],
  then: readonly string[] = [],
): Promise<void> {
  // Even IF NOT EXISTS takes the right to create schemas.
  const lacksSchema =
    schema !== undefined && (await query("SELECT FROM pg_namespace WHERE nspname = $1", [schema])).length === 0;
  const statements = [
    "CREATE TABLE IF NOT EXISTS graphc_format (version integer PRIMARY KEY)",
    `INSERT INTO graphc_format SELECT ${FORMAT} WHERE NOT EXISTS (SELECT FROM graphc_format) ON CONFLICT DO NOTHING`,
    ...tables.map(
      ([name, columns]) => `CREATE TABLE IF NOT EXISTS ${name} (${columns}, CONSTRAINT ${MARK} CHECK (true))`,
    ),
    ...then,
  ];
  // Statements that are sent together are one transaction, which the lock lasts for.
  await query(
    [
      `SELECT pg_advisory_xact_lock(${LOCK})`,
      // Only a lock on a table makes the session learn of a schema that was made while it waited.
      "SELECT FROM pg_namespace LIMIT 0",
      ...(lacksSchema ? [`CREATE SCHEMA IF NOT EXISTS ${quoted(schema)}`] : []),
      ...statements.map((sql) => inSchema(schema, sql)),
    ].join(";\n"),
  );
}

function warnOfSharing({ name, schema, first }: Found): void {
  process.emitWarning(
    `The search path starts with ${show(first)}, but an earlier graphc made ${name} in ${show(schema)}, where other connections may share it. Pass schema: ${show(schema)} to keep using it, or schema: ${show(first)} for a table of your own`,
    { code: "GRAPHC_SHARED_SCHEMA" },
  );
}
