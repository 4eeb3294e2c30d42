// Schemas, and statements that time out.
import { randomUUID } from "node:crypto";
import { postgresCheckpointer, postgresStorage, postgresStore, type PostgresOptions } from "graphc/postgres";
import pg from "pg";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { TemporalRecords } from "../../dist/runtime/hosts/temporal/records.js";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  one: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: () => ({ n: 1 }) }, edges: { a: END } });`,
});

/** As the first release made them. */
const EARLIER_TABLES = `
  CREATE TABLE graphc_format (version integer PRIMARY KEY);
  INSERT INTO graphc_format VALUES (1);
  CREATE TABLE graphc_checkpoints (thread bytea, seq bigint, data bytea NOT NULL, PRIMARY KEY (thread, seq));
  CREATE TABLE graphc_leases (thread bytea PRIMARY KEY, owner text NOT NULL, lapses timestamptz NOT NULL);
  CREATE TABLE graphc_items (path bytea, name bytea, data bytea NOT NULL, PRIMARY KEY (path, name))`;

function poolAt(connectionString: string, config?: pg.PoolConfig) {
  const pool = new pg.Pool({ connectionString, ...config });
  onTestFinished(() => pool.end());
  return pool;
}

/** A new database with the schemas public, ann and bob. */
async function database() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await poolAt(`${inject("postgres")}/postgres`).query(`CREATE DATABASE ${name}`);
  const url = `${inject("postgres")}/${name}`;
  const admin = poolAt(url);
  await admin.query("CREATE SCHEMA ann; CREATE SCHEMA bob");
  return {
    url,
    admin,
    as: (first: string) => `${url}?options=${encodeURIComponent(`-c search_path=${first},public`)}`,
  };
}

async function tenant(source: string | pg.Pool, options?: PostgresOptions) {
  const [checkpointer, store] = [await postgresCheckpointer(source, options), await postgresStore(source, options)];
  for (const one of [checkpointer, store]) onTestFinished(() => one.close());
  return {
    checkpointer,
    async save(name: string) {
      await graphs.one.invoke({}, { checkpointer, thread: name });
      await store.put([], name, 1);
    },
    sees: async () => [await checkpointer.listThreads(), (await store.search([])).map(({ key }) => key)],
  };
}

const only = (...names: string[]) => [names, names];

describe.skipIf(!inject("postgres"))("schemas", () => {
  test("tenants whose search paths end in public see only their own", async () => {
    const { url, as } = await database();
    const sources = { public: url, ann: as("ann"), bob: as("bob") };
    for (const [name, source] of Object.entries(sources)) await (await tenant(source)).save(name);
    for (const [name, source] of Object.entries(sources)) {
      expect(await (await tenant(source)).sees()).toEqual(only(name));
      expect(await (await tenant(url, { schema: name })).sees()).toEqual(only(name));
    }
  });

  test("schemas on one pool stay apart, and any name is only a name", async () => {
    const { as, admin } = await database();
    const pool = poolAt(as("ann"), { max: 1 });
    const names = ["ann", "Ann", "graphc_items", 'a"; DROP SCHEMA bob; --', "$1 $& ' \\", "a.b", "한".repeat(21)];
    for (const schema of names) await (await tenant(pool, { schema })).save(schema);
    for (const schema of names) expect(await (await tenant(pool, { schema })).sees()).toEqual(only(schema));
    const made = await admin.query("SELECT schemaname FROM pg_tables WHERE tablename = 'graphc_items'");
    expect(made.rows.map((row) => String(row.schemaname)).sort()).toEqual(names.toSorted());
    expect((await pool.query("SHOW search_path")).rows).toEqual([{ search_path: "ann,public" }]);
  });

  test("what an earlier release stored further along the path stays found, with a warning", async () => {
    const { url, as, admin } = await database();
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    await admin.query(EARLIER_TABLES);
    await (await tenant(url)).save("old");
    expect(await (await tenant(as("ann"), { schema: "public" })).sees()).toEqual(only("old"));
    expect(await (await tenant(as("bob"), { schema: "bob" })).sees()).toEqual(only());
    expect(warn).not.toHaveBeenCalled();
    expect(await (await tenant(as("ann"))).sees()).toEqual(only("old"));
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('Pass schema: "public"'), expect.anything());
  });

  test("Temporal's tables go with the threads that they refer to", async () => {
    const { url, as, admin } = await database();
    for (const [source, options] of [[url], [as("ann")], [url, { schema: "New one" }]] as const) {
      const { checkpointer } = await tenant(source, options);
      const { storage: tables } = await TemporalRecords.open(checkpointer);
      const data = Uint8Array.of(1);
      await checkpointer["~parts"].storage.claim("t", "call", 600_000);
      const call = { id: "call", thread: "t", seq: 1, ended: false, data, added: [], dropped: [], events: data };
      expect(await tables.commit({ ...call, turn: 0, rows: [{ seq: 1, data }] })).toBe(true);
      expect(await tables.commit({ ...call, turn: 1, rows: [] })).toBe(true);
      expect(await tables.readLast("t")).toMatchObject({ turn: 1, held: true });
    }
    const made = await admin.query("SELECT schemaname FROM pg_tables WHERE tablename = 'graphc_calls'");
    expect(made.rows.map((row) => String(row.schemaname)).sort()).toEqual(["New one", "ann", "public"]);
  });

  test("many connections make one schema at once", async () => {
    const { url } = await database();
    // A session that has made a schema before answers from its caches.
    const pools = Array.from({ length: 6 }, () => poolAt(url, { max: 1 }));
    for (const schema of ["a", "b", "c", "d"]) {
      const all = await Promise.all(pools.map((pool) => tenant(pool, { schema })));
      await all[0]!.save("t");
      for (const { sees } of all) expect(await sees()).toEqual(only("t"));
    }
  });

  test("a role that owns only its schema can make the tables", async () => {
    const { url, admin } = await database();
    const role = `role_${randomUUID().replaceAll("-", "")}`;
    await admin.query(`CREATE ROLE ${role} LOGIN; ALTER SCHEMA ann OWNER TO ${role}`);
    const ann = await tenant(url.replace("graphc@", `${role}@`), { schema: "ann" });
    await ann.save("t");
    expect(await ann.sees()).toEqual(only("t"));
  });

  test("a bad or misspelt schema is refused before anything is made", async () => {
    const { url, admin } = await database();
    const bad = [...["", "a".repeat(64), "a\0", "\ud800", 1, null].map((schema) => ({ schema })), { shema: "ann" }];
    for (const open of [postgresCheckpointer, postgresStore, postgresStorage])
      for (const options of bad)
        await expect(open(url, options as never)).rejects.toMatchObject({ code: "invalid-input" });
    expect((await admin.query("SELECT FROM pg_tables WHERE tablename LIKE 'graphc%'")).rowCount).toBe(0);
  });
});

describe.skipIf(!inject("postgres"))("timeouts", () => {
  const SOURCES: Record<string, (url: string) => string | pg.Pool> = {
    "a URL": (url) => `${url}?query_timeout=2000`,
    "a pool": (url) => poolAt(url, { query_timeout: 2000 }),
  };

  test.each(Object.keys(SOURCES))("on %s, what has timed out does not take effect later", async (name) => {
    const { url, admin } = await database();
    const source = SOURCES[name]!(url);
    const [storage, store] = [await postgresStorage(source), await postgresStore(source)];
    for (const one of [storage, store]) onTestFinished(() => one.close());
    const blocker = await admin.connect();
    await blocker.query(`BEGIN;
      INSERT INTO graphc_leases VALUES ('t', 'blocker', now());
      INSERT INTO graphc_items VALUES ('', 'k', '')`);
    const results = await Promise.allSettled([storage.claim("t", "late", 600_000), store.put([], "k", 1)]);
    expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    await vi
      .waitUntil(async () => (await admin.query(waiting)).rowCount === 0, { timeout: 30_000 })
      .finally(() => blocker.query("ROLLBACK").finally(() => blocker.release()));
    expect([await storage.claim("t", "next", 1), await store.get([], "k")]).toEqual([true, undefined]);
  });

  test("the sessions of a pool that was given keep their settings", async () => {
    const pool = poolAt((await database()).url, { query_timeout: 60_000, max: 1 });
    await (await tenant(pool)).save("t");
    expect((await pool.query("SHOW statement_timeout")).rows).toEqual([{ statement_timeout: "0" }]);
  });
});
