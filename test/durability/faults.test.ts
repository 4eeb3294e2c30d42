// Disks that fill up, connections that drop, and databases that cannot be opened.
import fs from "node:fs";
import net from "node:net";
import { inspect } from "node:util";
import { postgresCheckpointer } from "graphc/postgres";
import { sqliteCheckpointer } from "graphc/sqlite";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { onBackends } from "../support/backends.js";
import { countdown, folder, graphs, historyOf } from "./graphs.js";
import { DATABASES, failure, script, sql } from "./support.js";

/** A run of 5 steps, in which `fault` is called by the third. It must fail with `storage` and run no later node. */
async function failAtThirdStep(graph: any, fault: () => unknown) {
  const ran: number[] = [];
  const on = async (left: number) => {
    ran.push(left);
    if (left === 3) await fault();
    return { log: [left] };
  };
  const error = await failure(graph.invoke({ left: 5 }, { context: { on } }));
  expect([error.code, ran]).toEqual(["storage", [5, 4, 3]]);
  return error;
}

async function expectRecovery(graph: any, saved: number[]) {
  expect((await graph.getState()).values.log).toEqual(saved);
  expect((await graph.invoke(null)).log).toEqual(countdown(5));
  expect((await graph.invoke(null, { checkpoint: "2" })).log).toEqual(countdown(5));
}

/** A proxy on loopback, in front of the tests' own server. */
async function proxyTo(address: string) {
  const url = new URL(address);
  const [host, port] = [url.hostname, Number(url.port)];
  const sockets = new Set<net.Socket>();
  const proxy = {
    url: "",
    isDown: false,
    /** The server gets the next request that holds this text, and its reply is lost with every connection. */
    loseReplyTo: undefined as string | undefined,
    cut() {
      proxy.isDown = true;
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = net.createServer({ noDelay: true }, (near) => {
    if (proxy.isDown) return void near.destroy();
    const far = net.connect({ port, host, noDelay: true });
    let lost: Buffer | undefined;
    near.on("data", (data) => {
      if (proxy.loseReplyTo && data.includes(proxy.loseReplyTo)) [lost, proxy.loseReplyTo] = [Buffer.of(), undefined];
      far.write(data);
    });
    far.on("data", (data) => {
      if (!lost) return void near.write(data);
      lost = Buffer.concat([lost, data]);
      // ReadyForQuery comes after the commit.
      if (lost.includes("Z\0\0\0\x05I")) proxy.cut();
    });
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => [near, far].forEach((one) => one.destroy()));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => (proxy.cut(), void server.close()));
  url.port = String((server.address() as net.AddressInfo).port);
  proxy.url = url.href;
  return proxy;
}

/** Its leases outlast the test, so one that is left behind shows. */
async function graphAt(source: Parameters<typeof postgresCheckpointer>[0]) {
  const checkpointer = await postgresCheckpointer(source, { leaseMs: 600_000 });
  onTestFinished(() => checkpointer.close());
  return graphs.steps.with({ checkpointer, thread: "t" });
}

const filler = script(
  folder,
  "filler",
  `import steps from "./generated/steps.js";
  process.on("SIGXFSZ", () => {});
  const checkpointer = createCheckpointer(await connect(), { leaseMs: 600_000 });
  const graph = steps.with({ checkpointer, thread: "t" });
  let last;
  const context = { on: async (left) => ({ log: [(last = left)] }) };
  const error = await graph.invoke({ left: 200 }, { context }).catch((error) => error);
  const failed = { code: error.code, last, saved: (await graph.getState()).values.log };
  say("full");
  await told();
  let log;
  // The limit stays, so the test makes room again whenever the log has filled it.
  while (!log) {
    log = await graph.invoke(null).then((state) => state.log, (error) => {
      if (error.code !== "storage") throw error;
      return sleep(5);
    });
  }
  await checkpointer.close();
  say(JSON.stringify({ ...failed, log }));`,
);

onBackends(
  (create, backend) => {
    test("a write that the system refuses gives storage, and the same checkpointer goes on when there is room", async () => {
      const { address, checkpointer } = await create();
      const child = filler({ backend, address }, 1000);
      await child.said("full");
      const graph = graphs.steps.with({ checkpointer: await checkpointer(), thread: "t" });
      const seen = (await graph.getState()).values.log;
      const makeRoom = () => sql(backend, address, "PRAGMA wal_checkpoint(TRUNCATE)");
      await makeRoom();
      const making = setInterval(() => void makeRoom(), 100);
      child.tell();
      const { code, last, saved, log } = await child.result().finally(() => clearInterval(making));
      expect({ code, saved, seen, log }).toEqual({
        code: "storage",
        saved: countdown(200, last + 1),
        seen: saved,
        log: countdown(200),
      });
      expect(await historyOf(graph)).toHaveLength(201);
    });

    test("a file that is no database is refused, and left as it is", async () => {
      const { address } = await create();
      const text = "These are notes.\n".repeat(100);
      fs.writeFileSync(address, text);
      expect(await failure(sqliteCheckpointer(address))).toMatchObject({
        code: "storage",
        message: expect.stringMatching(/test\.db.*not a database/),
      });
      expect(fs.readFileSync(address, "utf8")).toBe(text);
      expect((await failure(sqliteCheckpointer(`file:${address}?mode=memory`))).code).toBe("invalid-input");
    });
  },
  ["sqlite"],
);

onBackends(
  (create, backend) => {
    test("a full disk, as a trigger that raises its SQLSTATE, gives storage", async () => {
      const { address } = await create();
      const graph = await graphAt(address);
      const error = await failAtThirdStep(graph, () =>
        sql(
          backend,
          address,
          `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'No space left' USING ERRCODE = '53100'; END $$;
        CREATE TRIGGER no_room BEFORE INSERT ON graphc_checkpoints FOR EACH ROW EXECUTE FUNCTION refuse();
        CREATE TRIGGER no_room BEFORE DELETE ON graphc_leases FOR EACH ROW EXECUTE FUNCTION refuse()`,
        ),
      );
      expect(error.cause).toMatchObject({ code: "53100" });
      expect(await historyOf(graph)).toHaveLength(3);
      await sql(backend, address, "DROP FUNCTION refuse CASCADE");
      await expectRecovery(graph, [5, 4]);
    });

    test("a dropped connection gives storage", async () => {
      const proxy = await proxyTo((await create()).address);
      const graph = await graphAt(proxy.url);
      await failAtThirdStep(graph, () => proxy.cut());
      expect((await failure(graph.getState())).code).toBe("storage");
      proxy.isDown = false;
      await expectRecovery(graph, [5, 4]);
    });

    test("a save whose reply is lost gives storage, and its step does not run again", async () => {
      const proxy = await proxyTo((await create()).address);
      const graph = await graphAt(proxy.url);
      await failAtThirdStep(graph, () => (proxy.loseReplyTo = "WITH held"));
      proxy.isDown = false;
      await expectRecovery(graph, [5, 4, 3]);
    });

    test("a claim whose reply is lost does not leave the thread busy", async () => {
      const proxy = await proxyTo((await create()).address);
      const graph = await graphAt(proxy.url);
      proxy.loseReplyTo = "INSERT INTO graphc_leases";
      expect((await failure(graph.invoke({}))).code).toBe("storage");
      proxy.isDown = false;
      expect((await graph.invoke({})).log).toEqual([1]);
    });

    test("a connection that the server ends while idle is replaced", async () => {
      const { address } = await create();
      const name = crypto.randomUUID();
      const graph = await graphAt(`${address}&application_name=${name}`);
      await graph.invoke({});
      const end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1";
      await vi.waitUntil(async () => (await sql(backend, address, end, name)).length === 0, { timeout: 100_000 });
      expect((await graph.invoke({ left: 1 })).log).toEqual([1, 1]);
    });

    test("a wrong URL gives a clear error without its password", async () => {
      const { host, port } = new URL((await create()).address);
      const down = await proxyTo(`postgres://graphc:hunter2@${host}/postgres`);
      down.cut();
      const cases = [
        [postgresCheckpointer, `postgres://graphc:hunter2@${host}/absent`, "storage", /"absent" does not exist/],
        [postgresCheckpointer, `postgres://stranger:hunter2@${host}/postgres`, "storage", /"stranger" does not exist/],
        [postgresCheckpointer, down.url, "storage", /failed to open the database: \w/],
        [postgresCheckpointer, `postgres://graphc:hunter2@${host}x/postgres`, "storage", /Invalid URL/],
        [
          postgresCheckpointer,
          `postgres://graphc:a@${host}/hunter2@${host}/postgres`,
          "invalid-input",
          /percent-encoded/,
        ],
        [
          postgresCheckpointer,
          `graphc:hunter2@${host}/postgres?host=127.0.0.1&port=${port}`,
          "invalid-input",
          /must look like/,
        ],
        [sqliteCheckpointer, down.url, "invalid-input", /is a URL/],
      ] as const;
      for (const [open, url, code, message] of cases) {
        const error = await failure(open(url));
        expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
        expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
      }
    });

    test("close() does not end a pool that it was given", async () => {
      const pool = new pg.Pool({ connectionString: (await create()).address });
      onTestFinished(() => pool.end());
      const checkpointer = await postgresCheckpointer(pool);
      await graphs.steps.invoke({}, { checkpointer, thread: "t" });
      await checkpointer.close();
      expect((await pool.query("SELECT FROM graphc_checkpoints")).rowCount).toBe(2);
    });
  },
  ["postgres"],
);

onBackends((create, backend) => {
  test("a database of a newer format is refused", async () => {
    const database = await create();
    await database.checkpointer();
    await sql(backend, database.address, "UPDATE graphc_format SET version = 3");
    for (const open of [database.checkpointer, database.store])
      expect(await failure(open())).toMatchObject({
        code: "storage",
        message: expect.stringMatching(/format 3.*upgrade graphc/),
      });
  });

  test("a checkpointer that is closed under a run gives storage", async () => {
    const checkpointer = await (await create()).checkpointer();
    const error = await failAtThirdStep(graphs.steps.with({ checkpointer, thread: "t" }), () => checkpointer.close());
    expect(error.message).toMatch(/closed/);
  });
}, DATABASES);

onBackends((create) => {
  test("a closed checkpointer says so, and can be closed again", async () => {
    const checkpointer = await (await create()).checkpointer();
    const graph = graphs.steps.with({ checkpointer, thread: "t" });
    await checkpointer.close();
    await checkpointer.close();
    const calls = [
      graph.invoke({}),
      graph.getState(),
      historyOf(graph),
      checkpointer.listThreads(),
      checkpointer.prune("t"),
      checkpointer.deleteThread("t"),
    ];
    for (const error of await Promise.all(calls.map(failure)))
      expect(error).toMatchObject({ code: "storage", message: "The checkpointer is closed" });
  });
});
