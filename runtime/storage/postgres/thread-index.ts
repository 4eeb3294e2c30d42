import type { Row } from "../../threads/storage.js";
import type { Label, Summary, ThreadIndex } from "../../threads/thread-index.js";
import { indexReads } from "../sql/index-reads.js";
import type { Sql } from "../sql/sql.js";
import { bytes, type Postgres } from "./database.js";
import { Statement } from "./statement.js";

export function sqlOf(db: Postgres): Sql {
  return {
    all(sql, ...values) {
      let count = 0;
      return db.query(
        sql.replaceAll("?", () => `$${++count}`),
        ...values.map((one) => (typeof one === "number" ? one : typeof one === "string" ? bytes(one) : one.map(bytes))),
      );
    },
    among: "= ANY(?)",
    now: "clock_timestamp()",
  };
}

export function postgresIndex(db: Postgres): ThreadIndex {
  return {
    ...indexReads(sqlOf(db)),
    async create({ thread, graph, owner, created, labels }) {
      const statement = new Statement(bytes(thread), created);
      statement.with(`indexed AS (
        INSERT INTO graphc_threads (thread, graph, status, owner, created, updated)
        VALUES ($1, ${statement.bytes(graph)}, 'empty', ${statement.bytes(owner)}, $2, $2)
        ON CONFLICT DO NOTHING RETURNING thread, updated)`);
      saveLabels(statement, labels);
      return (await db.query(...statement.ending("SELECT FROM indexed"))).length > 0;
    },
    async label(thread, labels) {
      const statement = new Statement(bytes(thread));
      statement.with("indexed AS (SELECT thread, updated FROM graphc_threads WHERE thread = $1 FOR UPDATE)");
      saveLabels(statement, labels);
      await db.query(...statement.ending("SELECT"));
    },
    async fill(thread, summary) {
      const statement = new Statement();
      const name = statement.bytes(thread);
      statement.with(`unread AS (SELECT FROM graphc_threads WHERE thread = ${name} AND status IS NULL FOR UPDATE)`);
      saveSummary(statement, name, summary, "unread");
      await db.query(...statement.ending("SELECT"));
    },
  };
}

/** Saves what some rows say for the index, if the part `gate` has a row. `thread` is a placeholder. */
export function saveSummaries(statement: Statement, thread: string, rows: readonly Row[], gate: string): void {
  const summaries = rows.flatMap(({ summary }) => summary ?? []);
  const last = summaries.at(-1);
  if (last) saveSummary(statement, thread, { ...last, labels: summaries.flatMap(({ labels }) => labels) }, gate);
}

function saveSummary(statement: Statement, thread: string, summary: Summary, gate: string): void {
  const { graph, status, questions, labels } = summary;
  const time = statement.value(summary.time, "bigint");
  statement.with(`indexed AS (
    INSERT INTO graphc_threads AS t (thread, graph, status, created, updated, questions)
    SELECT ${thread}, ${statement.bytes(graph)}, ${statement.value(status, "text")}, ${time}, ${time}, ${statement.bytes(questions)}
    FROM ${gate}
    ON CONFLICT (thread) DO UPDATE SET graph = coalesce(excluded.graph, t.graph), status = excluded.status,
      updated = excluded.updated, questions = excluded.questions
    RETURNING thread, updated)`);
  // One statement may change a row only once.
  const replaced = labels.map(({ name }) => bytes(name));
  statement.with(`reordered AS (
    UPDATE graphc_metadata m SET updated = indexed.updated FROM indexed
    WHERE m.thread = ${thread} AND name <> ALL(${statement.value(replaced, "bytea[]")}))`);
  saveLabels(statement, labels);
}

/** For the thread that the part `indexed` gives. */
function saveLabels(statement: Statement, labels: readonly Label[]): void {
  if (labels.length === 0) return;
  statement.with(`labelled AS (
    INSERT INTO graphc_metadata SELECT thread, name, tag, updated, data
    FROM ${statement.table(labels, { name: "bytea", tag: "bytea", data: "bytea" })}, indexed
    ON CONFLICT (thread, name) DO UPDATE SET tag = excluded.tag, updated = excluded.updated, data = excluded.data)`);
}
