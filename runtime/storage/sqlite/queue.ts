import type { RunQueue } from "../../runs/queue.js";
import { yielding } from "../../saving/yielding.js";
import { CRASHES_ONCE_TAKEN, queueReads, queueRow, RUN_COLUMNS, UNTOUCHED } from "../sql/queue-reads.js";
import { blob, text } from "../sql/sql.js";
import type { Sqlite } from "./database.js";
import { sqlOf } from "./thread-index.js";
import { renew, saveRows } from "./threads.js";

const COUNT = `UPDATE graphc_threads SET runs = runs + 1, graph = ?
  WHERE thread = ? AND coalesce(graph, ?) = ? AND owner IS ? AND runs - ended < ? RETURNING runs`;

const ADD = `INSERT INTO graphc_runs (id, thread, place, graph, host, created, updated, details, request)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;

const TAKE = `UPDATE graphc_runs SET status = 'running', starts = starts + 1, crashes = ${CRASHES_ONCE_TAKEN}, updated = ?
  WHERE id = (SELECT id FROM graphc_runs WHERE thread = ? AND ended IS NULL ORDER BY place LIMIT 1) AND host = ?
  RETURNING ${RUN_COLUMNS}, request`;

const ADVANCE = `UPDATE graphc_runs SET seq = coalesce(?, seq), batches = coalesce(?, batches), crashes = crashes * ?, updated = ?
  WHERE id = ? AND ended IS NULL`;

const END = `UPDATE graphc_runs SET status = ?, outcome = ?, request = NULL, updated = ?, ended = ?, expires = ?
  WHERE id = ? AND ended IS NULL`;

const COUNT_END = "UPDATE graphc_threads SET ended = ended + 1 WHERE thread = ?";

export function sqliteQueue(db: Sqlite): RunQueue {
  return yielding<RunQueue>({
    ...queueReads(sqlOf(db)),
    add: ({ id, thread, graph, owner = null, host, created, details, request }, most) =>
      db.writeSoon((run, all) => {
        const [counted] = all(COUNT, graph, thread, graph, graph, owner, most);
        const place = counted && Number(counted["runs"]);
        if (place) run(ADD, id, thread, place, graph, host, created, created, details, request);
        return place;
      }),
    take: (thread, host, { name, owner, ms }) =>
      db.writeSoon((run, all) => {
        const [row] = renew(run, name, owner, ms) ? all(TAKE, Date.now(), thread, host) : [];
        return row && { ...queueRow(row), request: blob(row["request"]) };
      }),
    save: ({ name, owner, ms }, { run: { id, thread }, time, rows, seq = null, batch, hasWorked, ending }) =>
      db.writeSoon((run) => {
        if (!renew(run, name, owner, ms)) return false;
        saveRows(run, thread, rows);
        const exists = run(ADVANCE, seq, batch?.seq ?? null, hasWorked ? 0 : 1, time, id) > 0;
        if (batch && exists) run("INSERT OR IGNORE INTO graphc_run_events VALUES (?, ?, ?)", id, batch.seq, batch.data);
        if (!ending) return true;
        const { status, outcome = null, expires, releases } = ending;
        if (status === "queued") run("UPDATE graphc_runs SET status = 'queued' WHERE id = ? AND ended IS NULL", id);
        else if (run(END, status, outcome, time, time, expires, id) > 0) run(COUNT_END, thread);
        if (releases) run("DELETE FROM graphc_leases WHERE thread = ?", name);
        return true;
      }),
    stop: (thread, from, to, stop) =>
      db.writeSoon((run) => {
        const sql = `UPDATE graphc_runs SET stop = coalesce(stop, ?)
          WHERE thread = ? AND place BETWEEN ? AND ? AND ended IS NULL`;
        run(sql, stop, thread, from, to);
      }),
    drop: (id, time, outcome) =>
      db.writeSoon((run, all) => {
        const [row] = all(`${END} AND ${UNTOUCHED} RETURNING thread`, "cancelled", outcome, time, time, time, id);
        return row !== undefined && run(COUNT_END, text(row["thread"])) > 0;
      }),
    expire: (time, limit) =>
      db.writeSoon((run, all) => {
        const sql = `UPDATE graphc_runs SET expires = NULL
          WHERE id IN (SELECT id FROM graphc_runs WHERE expires <= ? LIMIT ?) RETURNING id`;
        const expired = all(sql, time, limit);
        for (const { id } of expired) run("DELETE FROM graphc_run_events WHERE run = ?", text(id));
        return expired.length;
      }),
  });
}
