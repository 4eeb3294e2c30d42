// Workers in processes of their own, which are killed, frozen and restarted.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { expect } from "vitest";
import { failure } from "../runtime/support.js";
import { build } from "./graphs.js";
import { kill, openSite, startProcess, test, until, workflowBundle } from "./support.js";

const names = ["chain", "fan", "free", "routed"] as const;
const { graphs, folder } = await build(...names);

async function setUp(name: (typeof names)[number], thread: string, leaseMs = 4000) {
  const site = await openSite({ leaseMs });
  const { url, connection, taskQueue } = site;
  const log = path.join(folder, `${thread}.log`);
  const lines = () => (fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n") : []);
  return {
    site,
    remote: site.open(graphs[name], undefined, thread).remote,
    /** What nodes have noted, as the process and the rest. */
    notes: (word = "") =>
      lines()
        .map((line) => ({ pid: parseInt(line), what: line.replace(/^\d+ /, "") }))
        .filter(({ what }) => what.startsWith(word)),
    raise: (flag: unknown) => fs.writeFileSync(path.join(folder, `${thread}.${String(flag)}`), ""),
    spawn: (more = {}) => {
      const settings = { folder, names, url, leaseMs, workflowBundle, connection, taskQueue, ...more };
      return startProcess([path.join(import.meta.dirname, "worker-process.mjs"), JSON.stringify(settings)], "ready");
    },
  };
}

test("a fan-out of 200 runs on two workers, and killing one loses no write and applies none twice", async () => {
  const { site, remote, notes, raise, spawn } = await setUp("fan", "wide");
  const [victim, survivor] = await Promise.all([spawn(), spawn()]);
  const result = remote.invoke({ n: 200 });
  await until(
    async () => new Set(notes("began").map(({ what }) => what)).size === 200 && (await site.count("finished")) === 100,
  );
  const before = notes("began");
  expect(new Set(before.map(({ pid }) => pid))).toEqual(new Set([victim.pid, survivor.pid]));
  await kill(victim);
  raise("go");

  expect((await result).log).toEqual([...Array.from({ length: 200 }, (_, n) => `item${n}`), "after"]);
  const again = notes("began").slice(before.length);
  expect(again.length).toBeGreaterThan(0);
  expect(again.filter(({ what }) => Number(what.split(" ")[1]) % 2 === 0)).toEqual([]);
  expect(notes("paid")).toHaveLength(200);
  expect(await site.sql("SELECT FROM graphc_tasks UNION ALL SELECT FROM graphc_leases")).toEqual([]);
});

test.each(["graphcTask", "graphcAdvance"])(
  "a worker that dies between %s's commit and its report",
  async (dieAfter) => {
    const { remote, notes, spawn } = await setUp("chain", `plain-${dieAfter}`);
    const doomed = await spawn({ dieAfter });
    const result = remote.invoke({});
    await once(doomed, "exit");
    await spawn();
    expect((await result).log).toEqual(["a", "b", "c"]);
    expect(notes().map(({ what }) => what)).toEqual(["a", "b", "c"]);
  },
);

test("a frozen worker that wakes beside its replacement can save nothing", async () => {
  const { remote, notes, raise, spawn } = await setUp("free", "zombie");
  const zombie = await spawn();
  const result = remote.invoke({});
  await until(() => notes("began").length === 1);
  zombie.kill("SIGSTOP");
  const heir = await spawn();
  await until(() => notes("began").length === 2);
  raise(zombie.pid);
  zombie.kill("SIGCONT");
  await until(() => notes("ended").length === 1);
  await kill(zombie, "SIGTERM");
  raise(heir.pid);
  expect((await result).log).toEqual([`${zombie.pid} ${heir.pid} ${heir.pid}`]);
});

test("a paused run holds no workflow, and is answered after every worker has been restarted", async () => {
  const { site, remote, notes, spawn } = await setUp("chain", "ask");
  const first = await spawn();
  const { workflowId } = await remote.start({});
  expect((await remote.attach()).__interrupt__).toMatchObject([{ node: "b", value: "?" }]);
  expect(await site.temporal.workflow.getHandle(workflowId).result()).toBe("ended");
  await kill(first);
  await spawn();
  const later: any = (await site.newClient()).graph(graphs.chain);
  expect((await later.invoke(resume("yes"), { thread: "ask" })).log).toEqual(["a", "b", "c"]);
  expect(notes().map(({ what }) => what)).toEqual(["a", "b", "b", "yes", "c"]);
});

test("a worker that is told to end hands its running task on", async () => {
  const { remote, notes, raise, spawn } = await setUp("fan", "wide-handed");
  const leaving = await spawn();
  const result = remote.invoke({ n: 2 });
  await until(() => notes("began").length === 2);
  expect(await kill(leaving, "SIGTERM")).toBe(0);
  raise("go");
  await spawn();
  expect((await result).log).toEqual(["item0", "item1", "after"]);
  expect(notes("paid")).toHaveLength(2);
});

test("a router that kills its worker fails the call, and what was done is kept", { timeout: 400_000 }, async () => {
  const { remote, notes, raise, spawn } = await setUp("routed", "deadly", 2000);
  const failed = failure(remote.invoke({}));
  let error: unknown;
  for (let workers = 0; !error && workers < 13; workers++) {
    const worker = await spawn();
    error = await Promise.race([failed, once(worker, "exit").then(() => undefined)]);
  }
  expect(error).toMatchObject({
    code: "node-failed",
    message: expect.stringMatching(/A router.* lost its worker 10 times/),
  });
  raise("mended");
  expect((await remote.invoke(null)).log).toEqual(["a", "b"]);
  expect(notes("a")).toHaveLength(1);
});
