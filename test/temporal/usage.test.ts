// Budgets across workers.
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { expect } from "vitest";
import { collect, failure, gate, never } from "../runtime/support.js";
import { build, fakeModel, prices, used } from "../usage/support.js";
import { kill, openSite, startProcess, test, until, workflowBundle } from "./support.js";

const { graphs, folder } = await build("chain", "fan", "routed", "capped", "twice", "enclosed");
const ask = (run: any) => fakeModel().ask(run);

async function withTwoWorkers() {
  const site = await openSite();
  const worker = { maxConcurrentActivityTaskExecutions: 20 };
  await Promise.all([site.startWorker(graphs, { worker }), site.startWorker(graphs, { worker })]);
  return site;
}
let shared: ReturnType<typeof withTwoWorkers> | undefined;
const open = async (graph: any, on: (run: any, given: any) => unknown) =>
  (await (shared ??= withTwoWorkers())).open(graph, on);

test.each([
  [{ calls: 12 }, 12],
  [{ tokens: 115 }, 1],
  [{ usd: 1.15, tokensPerCall: 10 }, 12],
])("%j stops a runaway loop, and a fan-out of 1,000", async (budget, widest) => {
  for (const name of ["chain", "fan"] as const) {
    const model = fakeModel();
    const { remote } = await open(graphs[name], name === "fan" ? (run) => model.ask(run) : model.runaway);
    const { code } = await failure(remote.invoke({ n: 1000 }, { budget, prices }));
    expect([code, model.requests, (await remote.getState()).usage.run]).toEqual(["budget", 12, used(12, 120, 1.2)]);
    expect(model.widest).toBeLessThanOrEqual(widest);
  }
});

test("a refused fan-out keeps its finished work, and goes on under a higher budget", async () => {
  const model = fakeModel();
  const { remote } = await open(graphs.fan, (run) => model.ask(run));
  await failure(remote.invoke({ n: 10 }, { budget: { calls: 4 } }));
  expect((await remote.invoke(null, { budget: { calls: 10, tokens: Infinity } })).log).toHaveLength(10);
  expect(model.requests).toBe(10);
});

test("usage goes from host to host, and run.usage is the same on each", async () => {
  const seen: unknown[] = [];
  const { remote, local } = await open(graphs.chain.with({ prices }), async (run) => {
    await ask(run);
    if (run.node === "a") return;
    seen.push(run.usage);
    run.interrupt("?");
  });
  await local.invoke({});
  await remote.invoke(resume(1));
  await remote.invoke({});
  await local.invoke(resume(1));
  expect(seen).toEqual(Array(4).fill(used(1, 10, 0.1)));
  expect((await remote.getState()).usage).toEqual({ run: used(3, 30, 0.3), thread: used(6, 60, 0.6) });
  expect((await failure(remote.invoke({}, { budget: { calls: 7, per: "thread" } }))).node).toBe("b");
});

test("events reach the stream and onUsage as in process, those of the last router too", async () => {
  const { remote, local } = await open(graphs.routed.with({ prices }), ask);
  const usageIn = async (graph: any) => (await collect(graph.stream({}))).filter(({ type }) => type === "usage");
  const events = await usageIn(local);
  const heard: unknown[] = [];
  const listening = remote.with({ onUsage: (event: unknown) => heard.push(event) });
  expect([events.length, await usageIn(listening)]).toEqual([2, events]);
  await listening.invoke({});
  expect(heard).toEqual([...events, ...events]);
  expect((await remote.getState()).usage.thread).toEqual(used(6, 60, 0.6));
  expect((await failure(listening.start({}))).message).toContain("cannot serve onUsage");
});

test("a subgraph's budget and a node's calls hold", async () => {
  const model = fakeModel();
  const twice = await open(graphs.twice, (run) => (run.node === "x" ? model.ask(run) : model.runaway(run)));
  expect(await failure(twice.remote.invoke({}))).toMatchObject({ code: "budget", node: "one/y" });
  const enclosed = await open(graphs.enclosed, (run) => model.ask(run));
  expect(await failure(enclosed.remote.invoke({}))).toMatchObject({ code: "budget", node: "sub" });
  expect(model.requests).toBe(3);
});

test("a call that a cancellation cuts off counts", async () => {
  const left = gate();
  const { remote } = await open(graphs.chain, (run) => fakeModel().ask(run, 10, () => (left.open(), never())));
  await remote.start({});
  await left.opened;
  await remote.cancel();
  expect((await remote.getState()).usage.thread).toEqual(used(1, 0, 0, { unfinished: 1 }));
});

test("a write to the ledger whose reply is lost counts once", async () => {
  const site = await openSite();
  let writes = 0;
  const checkpointer = await site.through(async (text, send) => {
    const rows = await send();
    if (text.includes("INSERT INTO graphc_ledgers") && ++writes <= 2) throw new Error("lost");
    return rows;
  });
  await site.startWorker(graphs, { checkpointer });
  const { remote } = site.open(graphs.chain, ask);
  await remote.invoke({}, { budget: { tokens: 100 }, prices });
  expect((await remote.getState()).usage.run).toEqual(used(2, 20, 0.2));
});

test("a worker that is killed in a call holds nobody back, and its call counts", async () => {
  const leaseMs = 3000;
  const site = await openSite({ leaseMs });
  const { url, connection, taskQueue } = site;
  const settings = JSON.stringify({ folder, names: ["fan"], url, leaseMs, workflowBundle, connection, taskQueue });
  const spawn = () => startProcess([path.join(import.meta.dirname, "worker-process.mjs"), settings], "ready");
  const workers = await Promise.all([spawn(), spawn()]);
  const log = path.join(folder, "spend.log");
  const requests = () => (fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n") : []);
  const { remote } = site.open(graphs.fan, undefined, "spend");
  const result = failure(remote.invoke({ n: 30 }, { budget: { tokens: 100 } }));
  await until(() => requests().length === 4);
  await kill(workers.find(({ pid }) => pid === parseInt(requests()[3]!))!);
  expect([(await result).code, requests().length]).toEqual(["budget", 10]);
  expect((await remote.getState()).usage.run).toEqual(used(10, 90, null, { unfinished: 1 }));
});
