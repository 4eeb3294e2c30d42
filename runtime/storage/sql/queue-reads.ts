import type { QueueReads, QueueRow } from "../../runs/queue.js";
import { blob, text, unlessNull, type Columns, type Sql } from "./sql.js";

export const RUN_COLUMNS =
  "id, thread, place, graph, status, stop, starts, crashes, seq, batches, created, updated, ended, expires, details, outcome";

/** A run that is taken while it is `running` has lost its process. */
export const CRASHES_ONCE_TAKEN = "crashes + CASE WHEN status = 'running' THEN 1 ELSE 0 END";

/** Each start that does anything saves a batch of events, unless its process dies first. */
export const UNTOUCHED = "status = 'queued' AND batches = 0 AND crashes = 0";

export function queueReads(sql: Sql): QueueReads {
  const runs = async (where: string, ...values: (string | number)[]): Promise<QueueRow[]> =>
    (await sql.all(`SELECT ${RUN_COLUMNS} FROM graphc_runs WHERE ${where}`, ...values)).map(queueRow);
  const marks = async (query: string, keys: readonly string[]): Promise<Map<string, string>> =>
    new Map((await sql.all(query, keys)).map(({ key, a, b }) => [text(key), `${Number(a)} ${Number(b)}`]));
  return {
    read: async (id) => (await runs("id = ?", id))[0],
    list: (thread, from, to, limit) =>
      runs("thread = ? AND place BETWEEN ? AND ? ORDER BY place DESC LIMIT ?", thread, from, to, limit),
    async batches(id, after, limit) {
      const query = "SELECT seq, data FROM graphc_run_events WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?";
      return (await sql.all(query, id, after, limit)).map(({ seq, data }) => ({ seq: Number(seq), data: blob(data) }));
    },
    async due(graphs, host, limit) {
      const query = `SELECT id, thread, ${CRASHES_ONCE_TAKEN} AS crashed FROM graphc_runs r
        WHERE ended IS NULL AND graph ${sql.among} AND host = ?
        AND place = (SELECT min(place) FROM graphc_runs e WHERE e.thread = r.thread AND e.ended IS NULL)
        AND NOT EXISTS (SELECT 1 FROM graphc_leases l WHERE l.thread = r.host || r.thread AND lapses > ${sql.now})
        ORDER BY crashed, created LIMIT ?`;
      const rows = await sql.all(query, graphs, host, limit);
      return rows.map(({ id, thread, crashed }) => ({ id: text(id), thread: text(thread), crashes: Number(crashed) }));
    },
    countUnfinished: async () =>
      Number((await sql.all("SELECT count(*) AS runs FROM graphc_runs WHERE ended IS NULL"))[0]!["runs"]),
    stopping: async () =>
      (await sql.all("SELECT id FROM graphc_runs WHERE ended IS NULL AND stop IS NOT NULL")).map(({ id }) => text(id)),
    marksOfRuns: (ids) =>
      marks(`SELECT id AS key, batches AS a, ended AS b FROM graphc_runs WHERE id ${sql.among}`, ids),
    marksOfThreads: (threads) =>
      marks(`SELECT thread AS key, created AS a, runs AS b FROM graphc_threads WHERE thread ${sql.among}`, threads),
  };
}

export function queueRow(row: Columns): QueueRow {
  return {
    id: text(row["id"]),
    thread: text(row["thread"]),
    place: Number(row["place"]),
    graph: text(row["graph"]),
    status: text(row["status"]) as QueueRow["status"],
    stop: unlessNull(text, row["stop"]) as QueueRow["stop"],
    starts: Number(row["starts"]),
    crashes: Number(row["crashes"]),
    seq: unlessNull(Number, row["seq"]),
    batches: Number(row["batches"]),
    created: Number(row["created"]),
    updated: Number(row["updated"]),
    isOver: row["ended"] !== null,
    isExpired: row["ended"] !== null && row["expires"] === null,
    details: blob(row["details"]),
    outcome: unlessNull(blob, row["outcome"]),
  };
}
