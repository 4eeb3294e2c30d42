import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { createCheckpointer } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { onBackends } from "../support/backends.js";
import { countdown, folder, graphs, historyOf } from "./graphs.js";
import { DATABASES, failure, NEWEST, script } from "./support.js";

const racer = script(
  folder,
  "racer",
  `import graph from "./generated/steps.js";
  say("ready");
  await told();
  const checkpointer = createCheckpointer(await connect());
  const store = await backend[given.backend + "Store"](given.address);
  for (let n = 0; n < 10; n++) {
    const on = async () => (await sleep(1), { log: ["reply " + given.id + " " + n] });
    await whenFree(() => graph.invoke({ left: 1, log: [given.id + " " + n] }, { checkpointer, thread: "t", context: { on } }));
  }
  await Promise.all([checkpointer.close(), store.close()]);
  say("true");`,
);

// It stops itself inside a node, where it holds its lease and none of the database's locks.
const sleeper = script(
  folder,
  "sleeper",
  `import graph from "./generated/steps.js";
  const checkpointer = createCheckpointer(await connect(), { leaseMs: 100 });
  const ran = [];
  async function on(left) {
    ran.push(left);
    if (left === 2) {
      say("stopping");
      process.kill(process.pid, "SIGSTOP");
    }
    return { log: ["old " + left] };
  }
  const error = await graph.invoke({ left: 3 }, { checkpointer, thread: "t", context: { on } }).catch((error) => error);
  say(JSON.stringify({ code: error.code, ran }));`,
);

onBackends((create, backend) => {
  test("8 processes open one new database at once, race on one thread, and lose no message", async () => {
    const { address, checkpointer } = await create();
    const racers = countdown(8).map((id) => racer({ backend, address, id }));
    await Promise.all(racers.map(({ said }) => said("ready")));
    for (const { tell } of racers) tell();
    await Promise.all(racers.map((one) => one.result()));
    const { log } = (await graphs.steps.getState({ checkpointer: await checkpointer(), thread: "t" })).values;
    const sent = log.filter((_: string, at: number) => at % 2 === 0);
    expect(log).toEqual(sent.flatMap((message: string) => [message, `reply ${message}`]));
    for (const id of countdown(8))
      expect(sent.filter((message: string) => message.startsWith(`${id} `))).toEqual(
        countdown(9, 0)
          .reverse()
          .map((n) => `${id} ${n}`),
      );
  });

  test("an owner that is stopped past its lease cannot write when it wakes", async () => {
    const database = await create();
    const storage = await database.storage();
    const graph = graphs.steps.with({ checkpointer: await database.checkpointer(), thread: "t" });
    const old = sleeper({ backend, address: database.address });
    await old.said("stopping");
    await vi.waitFor(() => graph.invoke(null), { timeout: 100_000 });
    const rows = await storage.read("t", NEWEST, 100);
    const waking = setInterval(() => old.child.kill("SIGCONT"), 20);
    expect(await old.result().finally(() => clearInterval(waking))).toEqual({ code: "thread-busy", ran: [3, 2] });
    expect(await storage.read("t", NEWEST, 100)).toEqual(rows);
    expect((await graph.getState()).values.log).toEqual(["old 3", 2, 1]);
  });

  test("a node that runs longer than leaseMs keeps its claim", async () => {
    const database = await create();
    const [real, rival] = [await database.storage(), await database.storage()];
    // The first claim lapses for real, and a renewal is made to last, so only a renewal can keep the rival out.
    let [isInNode, renewals] = [false, 0];
    const write: typeof real.write = async (thread, owner, ms, rows) => {
      const isCounted = isInNode;
      const isWritten = await real.write(thread, owner, isCounted ? ms * 10_000 : ms, rows);
      if (isCounted) renewals++;
      return isWritten;
    };
    const on = async () => {
      isInNode = true;
      await sleep(200);
      await vi.waitUntil(() => renewals >= 4, { timeout: 100_000 });
      return { log: [await rival.claim("t", "rival", 1)] };
    };
    const checkpointer = createCheckpointer({ ...real, write }, { leaseMs: 90 });
    expect((await graphs.steps.invoke({}, { checkpointer, thread: "t", context: { on } })).log).toEqual([false]);
    expect(await rival.claim("t", "rival", 1)).toBe(true);
  });

  test("a renewal that never answers is not the last", async () => {
    const real = await (await create()).storage();
    let renewals = 0;
    const write: typeof real.write = (thread, owner, ms, rows) =>
      rows.length === 0 && ++renewals === 1 ? new Promise(() => {}) : real.write(thread, owner, ms, rows);
    const on = async () => ({ log: [await vi.waitUntil(() => renewals > 1, { timeout: 100_000 })] });
    const checkpointer = createCheckpointer({ ...real, write }, { leaseMs: 30 });
    expect((await graphs.steps.invoke({}, { checkpointer, thread: "t", context: { on } })).log).toEqual([true]);
  });

  test("a node's signal fires when its claim is lost", async () => {
    const database = await create();
    const real = await database.storage();
    let owner = "";
    const claim: typeof real.claim = (thread, name, ms) => real.claim(thread, (owner = name), ms);
    let aborted: Promise<unknown> | undefined;
    const on = async (_: number, signal: AbortSignal) => {
      aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
      await real.release("t", owner);
      await aborted;
    };
    const checkpointer = createCheckpointer({ ...real, claim }, { leaseMs: 30 });
    const error = await failure(graphs.steps.invoke({}, { checkpointer, thread: "t", context: { on } }));
    expect(error.code).toBe("thread-busy");
    await aborted;
  });

  test("a prune between two pages of a read does not fail the read", async () => {
    const database = await create();
    const [real, checkpointer] = [await database.storage(), await database.checkpointer()];
    await graphs.steps.invoke({ left: 40 }, { checkpointer, thread: "t" });
    const read: typeof real.read = (...args) => real.read(...args).finally(() => checkpointer.prune("t"));
    const state = await graphs.steps.getState({ checkpointer: createCheckpointer({ ...real, read }), thread: "t" });
    expect(state.values.log).toEqual(countdown(40));
  });

  test("a thread that is deleted and begun again during a read is not mixed with the old one", async () => {
    const database = await create();
    const [real, checkpointer] = [await database.storage(), await database.checkpointer()];
    const graph = graphs.steps.with({ checkpointer, thread: "t" });
    await graph.invoke({ left: 20 });
    let reads = 0;
    const read: typeof real.read = async (...args) => {
      if (++reads === 2) await checkpointer.deleteThread("t").then(() => graph.invoke({ left: 30 }));
      return real.read(...args);
    };
    const state = await graph.getState({ checkpointer: createCheckpointer({ ...real, read }) });
    expect(state.values.log).toEqual(countdown(30));
  });
}, DATABASES);

onBackends(
  (create) => {
    test("while another connection holds the write lock, reads and timers go on, and a save waits", async () => {
      const database = await create();
      const graph = graphs.steps.with({ checkpointer: await database.checkpointer(), thread: "t" });
      await graph.invoke({});
      const other = new DatabaseSync(database.address);
      onTestFinished(() => other.close());
      other.exec("BEGIN IMMEDIATE");
      const waiting = graph.invoke({ left: 2 });
      await sleep(100);
      expect(await historyOf(graph, { checkpointer: await database.checkpointer() })).toHaveLength(2);
      other.exec("ROLLBACK");
      expect((await waiting).log).toEqual([1, 2, 1]);
    });
  },
  ["sqlite"],
);

onBackends(
  (create) => {
    test("a database whose default isolation is serializable works", async () => {
      const url = (await create()).address + encodeURIComponent(" -c default_transaction_isolation=serializable");
      const all = await Promise.all(countdown(4).map(() => postgresCheckpointer(url, { leaseMs: 60 })));
      for (const one of all) onTestFinished(() => one.close());
      const runs = all.map((checkpointer, at) =>
        graphs.steps.invoke({ left: 100 }, { checkpointer, thread: `t${at}` }),
      );
      for (const { log } of await Promise.all(runs)) expect(log).toEqual(countdown(100));
    });

    test("a serializable database whose writes are slower than the renewals is not flooded by them", async () => {
      const url = (await create()).address + encodeURIComponent(" -c default_transaction_isolation=serializable");
      const pool = new pg.Pool({ connectionString: url });
      onTestFinished(() => pool.end());
      const checkpointer = await postgresCheckpointer(pool, { leaseMs: 30 });
      await pool.query(`
        CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.04); RETURN NULL; END';
        CREATE TRIGGER slowly AFTER UPDATE ON graphc_leases FOR EACH ROW EXECUTE FUNCTION slowly()`);
      const { log } = await graphs.steps.invoke({ left: 20 }, { checkpointer, thread: "t" });
      expect(log).toEqual(countdown(20));
      expect(pool.totalCount, "connections: one for a save, and one for a renewal").toBeLessThanOrEqual(2);
    });

    test("close() lets the queries that wait for a connection finish", async () => {
      const checkpointer = await (await create()).checkpointer();
      const lists = countdown(30).map(() => checkpointer.listThreads());
      await checkpointer.close();
      expect((await Promise.all(lists)).flat()).toEqual([]);
    });
  },
  ["postgres"],
);
