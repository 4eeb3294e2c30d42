import type { Access } from "../../saving/storage.js";
import { yielding } from "../../saving/yielding.js";
import type { Label, Summary, ThreadIndex } from "../../threads/thread-index.js";
import { indexReads } from "../sql/index-reads.js";
import type { Sql } from "../sql/sql.js";
import { formatTwoTables, UPGRADE } from "../sql/tables.js";
import type { RunStatement, Sqlite } from "./database.js";

export function sqlOf(db: Sqlite): Sql {
  return {
    all: (sql, ...values) =>
      db.all(sql, ...values.map((value) => (typeof value === "object" ? JSON.stringify(value) : value))),
    among: "IN (SELECT value FROM json_each(?))",
    now: "unixepoch('subsec') * 1000",
  };
}

/** Brings a database to format 2, unless it may not be changed so. Gives whether it is in that format. */
export async function upgrade(db: Sqlite, access: Access): Promise<boolean> {
  const tables = Object.entries(formatTwoTables("text", "blob"));
  const names = tables.map(([name]) => name);
  const sql = sqlOf(db);
  if ((await sql.all(`SELECT 1 FROM sqlite_schema WHERE name ${sql.among}`, names)).length === names.length)
    return true;
  if (access !== "create") return false;
  await db.write((run) => {
    for (const [name, columns] of tables) run(`CREATE TABLE IF NOT EXISTS ${name} (${columns})`);
    for (const statement of UPGRADE) run(statement);
  });
  return true;
}

export function sqliteIndex(db: Sqlite): ThreadIndex {
  return yielding<ThreadIndex>({
    ...indexReads(sqlOf(db)),
    create: ({ thread, graph, owner, created, labels }) =>
      db.writeSoon((run) => {
        const sql = `INSERT INTO graphc_threads (thread, graph, status, owner, created, updated)
          VALUES (?, ?, 'empty', ?, ?, ?) ON CONFLICT DO NOTHING`;
        const isNew = run(sql, thread, graph ?? null, owner ?? null, created, created) > 0;
        if (isNew) saveLabels(run, thread, labels);
        return isNew;
      }),
    label: (thread, labels) => db.writeSoon((run) => saveLabels(run, thread, labels)),
    fill: (thread, summary) =>
      db.writeSoon((run, all) => {
        if (all("SELECT 1 FROM graphc_threads WHERE thread = ? AND status IS NULL", thread).length > 0)
          saveSummary(run, thread, summary);
      }),
  });
}

export function saveSummary(run: RunStatement, thread: string, summary: Summary): void {
  const { graph = null, status, time, questions = null, labels } = summary;
  const sql = `INSERT INTO graphc_threads (thread, graph, status, created, updated, questions) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (thread) DO UPDATE SET graph = coalesce(excluded.graph, graph), status = excluded.status,
      updated = excluded.updated, questions = excluded.questions`;
  run(sql, thread, graph, status, time, time, questions);
  run("UPDATE graphc_metadata SET updated = ? WHERE thread = ?", time, thread);
  saveLabels(run, thread, labels);
}

function saveLabels(run: RunStatement, thread: string, labels: readonly Label[]): void {
  const sql =
    "INSERT OR REPLACE INTO graphc_metadata SELECT thread, ?, ?, updated, ? FROM graphc_threads WHERE thread = ?";
  for (const { name, tag, data } of labels) run(sql, name, tag, data, thread);
}

/** Deletes all that format 2 keeps of a thread. */
export function forget(run: RunStatement, thread: string): void {
  run("DELETE FROM graphc_run_events WHERE run IN (SELECT id FROM graphc_runs WHERE thread = ?)", thread);
  for (const table of ["runs", "metadata", "threads"]) run(`DELETE FROM graphc_${table} WHERE thread = ?`, thread);
}
