// `graphc threads list`, `show`, `prune` and `delete`, on real databases.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { sqliteCheckpointer } from "graphc/sqlite";
import pg from "pg";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { DATABASE, type Postgres } from "../../runtime/storage/postgres/database.js";
import { LedgerTable } from "../../runtime/storage/postgres/ledgers.js";
import { RUN_TABLES } from "../../runtime/storage/postgres/runs.js";
import { loadDriver } from "../../runtime/storage/sqlite/driver.js";
import { KEY, Money } from "../formats/graphs.js";
import { onBackends, type Database } from "../support/backends.js";
import { freePort } from "../support/postgres.js";
import { buildGraphs, CLI, ROOT, temporaryFolder } from "../support/project.js";
import { ENV, execute, tsconfig } from "./support.js";

const { graphs, folder } = await buildGraphs(
  {
    order: `export default state({ note: value<unknown>(null), ok: value(false) }).graph({ input: ["note"], start: "draft",
      nodes: {
        draft: async (_s, run) => { await run.spend("gpt-4o", () => 0, () => ({ inputTokens: 1000, outputTokens: 10 })); },
        approve: (s, run) => ({ ok: run.interrupt<boolean>({ about: s.note }) }),
        ship: (s) => { if (!s.ok) throw new Error("refused \\u001b[2J"); } },
      edges: { draft: "approve", approve: "ship", ship: END } });`,
  },
  { "tsconfig.json": tsconfig() },
);

const threads = (args: string[], env = {}, cwd = folder) =>
  execute(cwd, process.execPath, [CLI, "threads", ...args], env);
const linesOf = (text: string) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
const CONTROL = /[^\P{Cc}\n]|\u202e/u;

/** Saves a thread with a status, as long ago as `days`. */
async function save(checkpointer: object, thread: string, status: string, days = 0, note: unknown = null) {
  const graph = graphs.order.with({ checkpointer, thread });
  vi.setSystemTime(Date.now() - days * 86_400_000);
  try {
    await graph.invoke({ note });
    if (status !== "paused") await graph.invoke(resume(status === "done")).catch(() => {});
  } finally {
    vi.useRealTimers();
  }
  return graph;
}

async function damage({ storage }: Database, thread: string) {
  const rows = await storage();
  const [newest] = await rows.read(thread, 1000, 1);
  await rows.claim(thread, "test", 60_000);
  await rows.write(thread, "test", 60_000, [{ seq: newest!.seq, data: newest!.data.slice(0, -1) }]);
  await rows.release(thread, "test");
}

async function historyOf(graph: any) {
  const all = [];
  for await (const snapshot of graph.getStateHistory()) all.push(snapshot);
  return all;
}

onBackends(
  (create) => {
    async function open(options = {}) {
      const database = await create();
      const run = (args: string[], env = {}) => threads([...args, "--database", database.address], env);
      return { database, checkpointer: await database.checkpointer(options), run };
    }

    test("list gives each thread's graph, status, next nodes, questions and time, and goes past damage", async () => {
      const { database, checkpointer, run } = await open();
      const saved = await (await save(checkpointer, "c", "paused")).getState();
      for (const [id, status] of Object.entries({ a: "done", b: "done", d: "failed" }))
        await save(checkpointer, id, status);
      await damage(database, "b");
      const listed = await run(["list"]);
      expect(listed.stdout).toMatch(
        /^Thread +Graph +Status +Next +Questions +Saved\na +order +done +- +0 +\d{4}-\S+Z\nc +order +paused +approve +1 .*\nd +order +failed +ship +0 .*\n$/,
      );
      expect([listed.status, listed.stderr]).toEqual([
        1,
        expect.stringMatching(/^b: .* is damaged.*--checkpoint \d+\n$/),
      ]);
      expect(linesOf((await run(["list", "--json", "--status", "paused,pending"])).stdout)).toEqual([
        {
          id: "c",
          graph: "order",
          status: "paused",
          isRunning: false,
          next: ["approve"],
          questions: 1,
          updatedAt: saved.updatedAt.toISOString(),
        },
      ]);
    });

    test("list pages through many threads in order, and stops quietly when its reader does", async () => {
      const { database, checkpointer, run } = await open();
      const ids = Array.from({ length: 1001 }, (_, at) => `${String(at).padStart(4, "0")}${"-".repeat(200)}`);
      for (const thread of ids) await graphs.order.updateState({}, { checkpointer, thread });
      expect(linesOf((await run(["list", "--json"])).stdout).map(({ id }) => id)).toEqual(ids);

      const child = spawn(process.execPath, [CLI, "threads", "list", "--database", database.address], { env: ENV });
      let errors = "";
      child.stderr.on("data", (chunk) => (errors += chunk));
      child.stdout.once("data", () => child.stdout.destroy());
      expect([(await once(child, "close"))[0], errors]).toEqual([0, ""]);
    });

    test("show agrees with getState and getStateHistory", async () => {
      const { checkpointer, run } = await open();
      const graph = await save(checkpointer, "t", "failed");
      const history = (await historyOf(graph)).map((one) => ({
        ...JSON.parse(JSON.stringify(one)),
        id: "t",
        graph: "order",
      }));
      expect(linesOf((await run(["show", "t", "--history", "--json"])).stdout)).toEqual(history);
      expect((await run(["show", "t"])).stdout).toMatch(
        /Error +\[node-failed\].*refused.*Run used +1 model call, 1,000 tokens in/s,
      );
      const paused = history.find(({ status }) => status === "paused");
      const shown = await run(["show", "t", "--checkpoint", paused.checkpoint]);
      expect(shown.stdout).toContain(`Question ${paused.interrupts[0].id}, from approve\n  { about: null }`);
      expect(await run(["show", "t", "--checkpoint", "99"])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("no checkpoint 99"),
      });
      expect(await run(["show", "u"])).toMatchObject({ status: 2, stderr: expect.stringContaining('no thread "u"') });
    });

    test("a missing or wrong key is one error, and damage under the right one is named", async () => {
      const { database, checkpointer, run } = await open({ key: KEY });
      for (const id of ["a", "b", "c"]) await save(checkpointer, id, "done");
      const refusal = (text: string) => ({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(`^graphc: GRAPHC_KEY ${text}.*\n$`),
      });
      expect(await run(["list"])).toEqual(refusal("is not set, and is needed for 3 encrypted threads"));
      expect(await run(["list"], { GRAPHC_KEY: `${KEY}!` })).toEqual(refusal("is not the key of 3"));
      expect(await run(["prune", "a"], { GRAPHC_KEY: `${KEY}!` })).toEqual(refusal("is not the key of 1"));
      await damage(database, "b");
      expect(await run(["list"], { GRAPHC_KEY: KEY })).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/\na .*\nc .*\n$/),
        stderr: expect.stringMatching(/^b: .*damaged/),
      });
    });

    test("prune keeps what is pending, and does not encrypt a thread that is in the clear", async () => {
      const { checkpointer, run } = await open();
      const [a, b] = [await save(checkpointer, "a", "paused"), await save(checkpointer, "b", "done")];
      const before = await historyOf(b);
      expect((await run(["prune", "--all", "--dry-run"])).stdout).toBe("would prune a\nwould prune b\n");
      expect(await run(["prune", "a"], { GRAPHC_KEY: KEY })).toMatchObject({ status: 0, stdout: "pruned a\n" });
      expect([(await historyOf(a)).length, await historyOf(b)]).toEqual([1, before]);
      expect((await run(["prune", "--all", "--keep", "2", "--yes"])).stdout).toBe("pruned b\n");
      expect(await historyOf(b)).toEqual(before.slice(0, 2));
      expect(await a.invoke(resume(true))).toMatchObject({ ok: true });
    });

    test("delete takes only what it is told to, and skips a thread that is in use", async () => {
      const { database, checkpointer, run } = await open();
      for (const id of ["busy", "old"]) await save(checkpointer, id, "done", 31);
      await save(checkpointer, "waiting", "paused", 31);
      await save(checkpointer, "young", "done", 29);
      await (await database.storage()).claim("busy", "test", 600_000);
      const old = ["delete", "--older-than", "30d"];
      expect(await run(["delete", "old", "odl"])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('"odl"'),
      });
      expect(await run([...old, "--dry-run"])).toMatchObject({ status: 1, stdout: "would delete old\n" });
      expect(await checkpointer.listThreads()).toHaveLength(4);
      expect(await run([...old, "--yes"])).toMatchObject({
        status: 1,
        stdout: "deleted old\n",
        stderr: expect.stringContaining("skipped busy: a call is using it"),
      });
      expect((await run([...old, "--status", "paused", "--yes"])).stdout).toBe("deleted waiting\n");
      await damage(database, "young");
      expect(await run(["delete", "young"])).toMatchObject({ status: 0, stdout: "deleted young\n" });
      expect(await checkpointer.listThreads()).toEqual(["busy"]);
    });
  },
  ["sqlite", "postgres"],
);

test("ids and saved text stay text, classes need no module, and the default file is that of graphc run", async () => {
  const cwd = temporaryFolder();
  const checkpointer = await sqliteCheckpointer(path.join(cwd, ".graphc/threads.db"), { classes: [Money] });
  const id = "a\n\u001b[31m\u009b\u202e";
  await save(checkpointer, id, "failed", 0, { "\u001b[0m": "\u009b2J\u202e", price: new Money() });
  await checkpointer.close();
  const printed = [];
  for (const args of [["list"], ["show", id], ["show", id, "--json"], ["delete", id, "--dry-run"]])
    printed.push((await threads(args, {}, cwd)).stdout);
  for (const text of printed) expect(text).toContain(String.raw`"a\n\u001b[31m\u009b\u202e"`);
  expect(printed.join("")).not.toMatch(CONTROL);
  expect(JSON.parse(printed[2]!).values.note).toEqual({
    "\u001b[0m": "\u009b2J\u202e",
    price: { $class: "Money", cents: 0 },
  });
});

test("a database in format 1 is listed and shown, and its threads, which have no time, are never old", async () => {
  const file = path.join(temporaryFolder(), "copy.db");
  fs.copyFileSync(path.join(ROOT, "test/formats/format-1.db"), file);
  const env = { GRAPHC_DATABASE_URL: file, GRAPHC_KEY: KEY };
  const listed = linesOf((await threads(["list", "--json"], env)).stdout);
  expect(listed.map(({ id, graph, status, questions }) => [id, graph, status, questions])).toEqual([
    ["failed", null, "failed", 0],
    ["finished", null, "pending", 0],
    ["paused", null, "paused", 3],
    ["sealed", null, "done", 0],
    ["에이전트 %'", null, "paused", 1],
  ]);
  expect((await threads(["show", "에이전트 %'"], env)).stdout).toMatch(/langchain:HumanMessage.*'go'/s);
  expect(JSON.parse((await threads(["show", "sealed", "--json"], env)).stdout).values.data).toMatchObject({
    numbers: ["NaN", 0, "Infinity", String(2n ** 80n)],
    map: [["a", [1]]],
    bytes: [1, 2],
  });
  expect(await threads(["delete", "--older-than", "1min", "--yes"], env)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("leaves out 1 thread"),
  });
});

test("a file that is missing, foreign or newer is refused, and left as it was", async () => {
  const cwd = temporaryFolder();
  const Sqlite = await loadDriver();
  const tables = { "other.db": "CREATE TABLE t (x)", "newer.db": "CREATE TABLE graphc_format AS SELECT 3 AS version" };
  for (const [name, sql] of Object.entries(tables)) {
    const database = new Sqlite(path.join(cwd, name));
    database.exec(sql);
    database.close();
  }
  fs.writeFileSync(path.join(cwd, "notes.txt"), "some notes\n".repeat(100));
  const contents = () => fs.readdirSync(cwd).map((name) => [name, fs.readFileSync(path.join(cwd, name), "hex")]);
  const before = contents();
  const errors = {
    "no/such.db": "no such file",
    "notes.txt": "not a database",
    "other.db": "no table graphc_format",
    "newer.db": "format 3.*upgrade graphc",
  };
  for (const [file, error] of Object.entries(errors))
    expect(await threads(["delete", "a", "--database", file], {}, cwd)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(`^graphc: .*${file}.*${error}.*\n$`),
    });
  expect(contents()).toEqual(before);
});

const closed = `postgres://ada:s3cret@127.0.0.1:${await freePort()}/shop`;

test.each([
  [["list", "--database", closed], "/shop: .*ECONNREFUSED"],
  [["list", "--database", closed.replace("s3cret", "1/s3cret")], "percent-encoded"],
  [["list", "--database", closed.replace("postgres", "mysql")], "neither a file nor"],
  [["list", `--databse=${closed}`], "unknown option"],
  [["list", "--database", ""], "is empty"],
  [["list", "--schema", "a"], "is for PostgreSQL"],
  [["list", "--status", "waiting"], "pending, paused, failed, done"],
  [["delete"], "say which"],
  [["delete", "--status", "done"], "--dry-run.*--yes"],
  [["delete", "--older-than", "6m", "--yes"], "a unit"],
  [["delete", "a", "--status", "done"], "not both"],
  [["prune", "--all"], "--yes"],
  [["prune", "a", "--keep", "0"], "from 1"],
])("bad usage %# is refused, with no password shown", async (args, error) => {
  const { status, stderr } = await threads(args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(error)]);
  expect(stderr).not.toContain("s3cret");
});

describe.skipIf(!inject("postgres"))("on PostgreSQL", () => {
  const url = `${inject("postgres")}/postgres`;
  const sql = async (text: string) => {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };

  test("no schema is made, a role that may only read will do, and a newer format is refused", async () => {
    const list = (as = url) => threads(["list", "--database", as, "--schema", "looked at"]);
    expect(await list()).toMatchObject({ status: 2, stderr: expect.stringContaining("holds no threads") });
    expect(await sql("SELECT FROM pg_namespace WHERE nspname = 'looked at'")).toEqual([]);
    const checkpointer = await postgresCheckpointer(url, { schema: "looked at" });
    await save(checkpointer, "t", "paused");
    await checkpointer.close();
    await sql("CREATE ROLE looker LOGIN IN ROLE pg_read_all_data");
    expect(await list(url.replace("graphc@", "looker@"))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("\nt "),
    });
    await sql('UPDATE "looked at".graphc_format SET version = 3');
    expect(await list()).toMatchObject({ status: 2, stderr: expect.stringContaining("upgrade graphc") });
  });

  test("delete leaves nothing of a thread in Temporal's tables", async () => {
    const checkpointer = await postgresCheckpointer(url, { schema: "swept" });
    onTestFinished(() => checkpointer.close());
    await save(checkpointer, "t", "done");
    const db = Reflect.get(checkpointer["~parts"].storage, DATABASE) as Postgres;
    await db.prepare(RUN_TABLES);
    await new LedgerTable(db).prepare();
    await db.query(`INSERT INTO graphc_calls VALUES ('c', 't', 1, 1, true, '');
      INSERT INTO graphc_tasks (call, task, place) VALUES ('c', 1, 0); INSERT INTO graphc_task_rows VALUES ('c', 1, 1, '');
      INSERT INTO graphc_events (call, data) VALUES ('c', ''); INSERT INTO graphc_ledgers VALUES ('c', 1, '')`);
    expect((await threads(["delete", "t", "--database", url, "--schema", "swept"])).status).toBe(0);
    const tables = await sql(
      "SELECT tablename FROM pg_tables WHERE schemaname = 'swept' AND tablename <> 'graphc_format'",
    );
    expect(tables).toHaveLength(11);
    for (const { tablename } of tables) expect(await sql(`SELECT FROM swept.${tablename}`)).toEqual([]);
  });
});
