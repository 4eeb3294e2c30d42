// From format 1 to format 2, on both databases.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { postgresCheckpointer } from "graphc/postgres";
import pg from "pg";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { loadDriver } from "../../dist/runtime/storage/sqlite/driver.js";
import { buildGraphs, ROOT, temporaryFolder } from "../support/project.js";
import { Money, SPECS } from "./graphs.js";

const { graphs } = await buildGraphs({ long: SPECS.long });
const Sqlite = await loadDriver();
const context = { work: (name: string) => name };

function sqliteCopy() {
  const file = path.join(temporaryFolder(), "copy.db");
  fs.copyFileSync(path.join(import.meta.dirname, "format-1.db"), file);
  return file;
}

function select(file: string, sql: string): any[] {
  const database = new Sqlite(file);
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}

const ROWS = "SELECT thread, seq, data FROM graphc_checkpoints ORDER BY thread, seq";

/** The same rows, in the tables of format 1. */
async function postgresCopy() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const [admin, pool] = ["postgres", name].map(
    (one) => new pg.Pool({ connectionString: `${inject("postgres")}/${one}` }),
  );
  onTestFinished(() => Promise.all([admin.end(), pool.end()]).then(() => {}));
  await admin.query(`CREATE DATABASE ${name}`);
  await pool.query(`CREATE TABLE graphc_format (version integer PRIMARY KEY); INSERT INTO graphc_format VALUES (1);
    CREATE TABLE graphc_checkpoints (thread bytea, seq bigint, data bytea NOT NULL, PRIMARY KEY (thread, seq));
    CREATE TABLE graphc_leases (thread bytea PRIMARY KEY, owner text NOT NULL, lapses timestamptz NOT NULL)`);
  for (const { thread, seq, data } of select(sqliteCopy(), ROWS))
    await pool.query("INSERT INTO graphc_checkpoints VALUES ($1, $2, $3)", [
      Buffer.from(thread),
      seq,
      Buffer.from(data),
    ]);
  return { url: `${inject("postgres")}/${name}`, pool, name };
}

/** Processes that have all loaded graphc open the database at one moment, and list what they find. */
async function openAtOnce(kind: string, address: string) {
  const folder = temporaryFolder();
  const script = `
    import fs from "node:fs";
    import { ${kind}Checkpointer as open } from "graphc/${kind}";
    const [address, folder] = process.argv.slice(1);
    fs.writeFileSync(folder + "/" + process.pid, "");
    while (fs.readdirSync(folder).length < 3) await new Promise((resolve) => setTimeout(resolve, 1));
    const checkpointer = await open(address);
    console.log((await checkpointer.findThreads()).threads.map(({ status }) => status).sort().join());
    await checkpointer.close();`;
  const args = ["--input-type=module", "--eval", script, address, folder];
  const ended = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { cwd: ROOT })));
  expect(ended.map(({ stdout }) => stdout)).toEqual(Array(3).fill("failed,paused,paused,pending,unreadable\n"));
}

test("three processes upgrade one SQLite file at once, and no row changes", async () => {
  const file = sqliteCopy();
  const before = select(file, ROWS);
  await openAtOnce("sqlite", file);
  expect(select(file, "SELECT version FROM graphc_format")).toEqual([{ version: 2 }]);
  expect(select(file, ROWS)).toEqual(before);
});

describe.skipIf(!inject("postgres"))("PostgreSQL", () => {
  test("three processes upgrade one database at once, no row changes, and a thread goes on", async () => {
    const { url, pool } = await postgresCopy();
    const before = (await pool.query(ROWS)).rows;
    await openAtOnce("postgres", url);
    expect((await pool.query("SELECT version FROM graphc_format")).rows).toEqual([{ version: 2 }]);
    expect((await pool.query(ROWS)).rows).toEqual(before);
    const checkpointer = await postgresCheckpointer(pool, { classes: [Money] });
    expect((await graphs.long.invoke(null, { checkpointer, thread: "failed", context })).log).toHaveLength(40);
    expect((await checkpointer.findThreads({ graph: "long" })).threads).toMatchObject([
      { id: "failed", status: "done" },
    ]);
  });

  test("a role that may not upgrade goes on in format 1, and is told what it lacks", async () => {
    const { url, pool, name } = await postgresCopy();
    await pool.query(`CREATE ROLE ${name} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC;
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO ${name}`);
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const checkpointer = await postgresCheckpointer(url.replace("graphc@", `${name}@`));
    onTestFinished(() => checkpointer.close());
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("may not upgrade"), { code: "GRAPHC_OLD_FORMAT" });
    expect((await graphs.long.invoke(null, { checkpointer, thread: "failed", context })).log).toHaveLength(40);
    await checkpointer.deleteThread("paused");
    await expect(checkpointer.findThreads()).rejects.toThrow(/may not upgrade/);
    expect((await pool.query("SELECT version FROM graphc_format")).rows).toEqual([{ version: 1 }]);
  });
});
