import type { IndexQuery, IndexRow, ThreadIndex } from "../../threads/thread-index.js";
import { blob, text, unlessNull, type Columns, type Sql } from "./sql.js";

/** Each has an index in the order of time. */
interface Condition {
  table: "graphc_threads" | "graphc_metadata";
  column: string;
  value: string;
}

/** How many threads are counted to find the rarest condition. */
const COUNTED = 200;

export function indexReads(sql: Sql): Pick<ThreadIndex, "find" | "get" | "unread"> {
  return {
    find: async (query) => withLabels(sql, await select(sql, query)),
    get: async (thread) =>
      (await withLabels(sql, await sql.all("SELECT * FROM graphc_threads WHERE thread = ?", thread)))[0],
    async unread(after, limit) {
      const query = "SELECT thread FROM graphc_threads WHERE status IS NULL AND thread > ? ORDER BY thread LIMIT ?";
      return (await sql.all(query, after, limit)).map(({ thread }) => text(thread));
    },
  };
}

/** Walks the index of the rarest condition, and tests the others on what that gives. */
async function select(sql: Sql, query: IndexQuery): Promise<Columns[]> {
  const [first, ...others] = await rarestFirst(sql, conditionsOf(query));
  const byTag = first?.table === "graphc_metadata";
  const lead = byTag ? "m" : "t";
  const tests = first ? [`${lead}.${first.column} = ?`] : [];
  // A test in these forms cannot tempt the planner to another index.
  for (const { table, column } of others) {
    const tagged = "(SELECT count(*) FROM graphc_metadata o WHERE o.thread = t.thread AND (o.tag = ?) IS TRUE) > 0";
    tests.push(table === "graphc_threads" ? `(t.${column} = ?) IS TRUE` : tagged);
  }
  const { after, limit } = query;
  if (after) tests.push(`(${lead}.updated, ${lead}.thread) < (?, ?)`);
  return sql.all(
    `SELECT t.thread, graph, status, owner, created, ${lead}.updated, runs, ended, questions
      FROM ${byTag ? "graphc_metadata m CROSS JOIN graphc_threads t" : "graphc_threads t"}
      WHERE ${[byTag ? "t.thread = m.thread" : "true", ...tests].join(" AND ")}
      ORDER BY ${lead}.updated DESC, ${lead}.thread DESC LIMIT ?`,
    ...(first ? [first, ...others] : []).map(({ value }) => value),
    ...(after ? [after.updated, after.thread] : []),
    limit,
  );
}

function conditionsOf(query: IndexQuery): Condition[] {
  const of = (column: "owner" | "status" | "graph"): Condition[] =>
    query[column] === undefined ? [] : [{ table: "graphc_threads", column, value: query[column] }];
  const tags = query.tags.map((value): Condition => ({ table: "graphc_metadata", column: "tag", value }));
  return [...of("owner"), ...tags, ...of("status"), ...of("graph")];
}

async function rarestFirst(sql: Sql, conditions: Condition[]): Promise<Condition[]> {
  if (conditions.length < 2) return conditions;
  const counts = conditions.map(
    ({ table, column }, at) =>
      `(SELECT count(*) FROM (SELECT 1 FROM ${table} WHERE ${column} = ? ORDER BY updated DESC LIMIT ${COUNTED}) few) AS c${at}`,
  );
  const [row] = await sql.all(`SELECT ${counts.join(", ")}`, ...conditions.map(({ value }) => value));
  const found = conditions.map((_, at) => Number(row![`c${at}`]));
  const rarest = conditions[found.indexOf(Math.min(...found))]!;
  return [rarest, ...conditions.filter((other) => other !== rarest)];
}

async function withLabels(sql: Sql, found: Columns[]): Promise<IndexRow[]> {
  const rows = new Map(found.map(indexRow).map((row) => [row.thread, row]));
  const query = `SELECT thread, name, data FROM graphc_metadata WHERE thread ${sql.among} ORDER BY thread, name`;
  for (const { thread, name, data } of rows.size > 0 ? await sql.all(query, [...rows.keys()]) : [])
    rows.get(text(thread))!.labels.push({ name: text(name), data: blob(data) });
  return [...rows.values()];
}

function indexRow({ thread, graph, status, owner, created, updated, questions, runs, ended }: Columns): IndexRow {
  return {
    thread: text(thread),
    graph: unlessNull(text, graph),
    status: unlessNull(text, status) as IndexRow["status"],
    owner: unlessNull(text, owner),
    created: Number(created),
    updated: Number(updated),
    questions: unlessNull(blob, questions),
    labels: [],
    runs: Number(runs),
    ended: Number(ended),
  };
}
