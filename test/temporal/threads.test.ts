// Who may use a thread, and what happens when a client, a worker or an activity misbehaves.
import { setTimeout as sleep } from "node:timers/promises";
import { memoryCheckpointer, resume } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { createClient, createWorker } from "graphc/temporal";
import { expect, onTestFinished, test as anyTest } from "vitest";
import { collect, failure, gate } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { build } from "./graphs.js";
import { newDatabase, openSite, test, until } from "./support.js";

const { graphs } = await build("chain", "inner", "outer", "fan");
const { graphs: namesakes } = await buildGraphs({
  chain: `export default state({ n: sum() }).graph({ start: "x", nodes: { x: () => ({ n: 1 }) }, edges: { x: END } });`,
});
const ABC = ["a", "b", "c"];

test("a run that waits for a worker keeps its thread past the lease, and can be cancelled without one", async () => {
  const site = await openSite({ leaseMs: 1000 });
  const { remote, local, thread } = site.open(graphs.chain);
  await remote.start({ text: "kept" });
  await sleep(1200);
  const rivals = [local.invoke({}), remote.invoke({}), remote.updateState({}), site.checkpointer.deleteThread(thread)];
  for (const error of await Promise.all(rivals.map(failure))) expect(error.code).toBe("thread-busy");
  expect(await remote.cancel()).toBe(true);
  expect(await local.invoke(null)).toMatchObject({ log: ABC, text: "kept" });
});

test("a call in process keeps Temporal out, and a paused thread moves both ways", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const [began, go] = [gate(), gate()];
  const { remote, local } = site.open(graphs.outer, async (run) => {
    await (began.open(), go.opened);
    if (run.node !== "side") run.interrupt(run.node);
  });
  const first = local.invoke({ n: 1 });
  await began.opened;
  expect((await failure(remote.invoke({}))).code).toBe("thread-busy");
  go.open();
  expect((await first).__interrupt__).toMatchObject([{ node: "sub/item" }]);
  expect((await remote.invoke(resume(1))).__interrupt__).toMatchObject([{ node: "sub/last" }]);
  expect((await local.invoke(resume(1))).__interrupt__).toMatchObject([{ node: "end" }]);
  expect((await remote.invoke(resume(1))).log).toEqual(["side", "item0", "last", "end"]);
});

test("a run goes on without its client, and another attaches to it", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const [began, go] = [gate(), gate()];
  const { remote, thread } = site.open(graphs.chain, () => (began.open(), go.opened));
  expect((await failure(remote.attach())).code).toBe("invalid-resume");
  const doomed = await site.newClient();
  const lost = failure(doomed.graph(graphs.chain).invoke({}, { thread }));
  await began.opened;
  await doomed.close();
  expect((await lost).message).toContain("the run goes on");
  const attached = remote.attach();
  go.open();
  expect((await attached).log).toEqual(ABC);
  expect((await remote.attach()).log).toEqual(ABC);

  await site.checkpointer.prune(thread);
  expect((await remote.attach()).log).toEqual(ABC);
  await site.checkpointer.deleteThread(thread);
  expect(await site.sql("SELECT FROM graphc_calls")).toEqual([]);
});

test("the next call clears away a workflow that was terminated, and keeps its finished tasks", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const ran: number[] = [];
  const go = gate();
  const { remote } = site.open(graphs.fan, (_, n) => (ran.push(n), n === 1 ? go.opened : undefined));
  const { workflowId } = await remote.start({ n: 2 });
  await until(() => site.count("finished"));
  await site.temporal.workflow.getHandle(workflowId).terminate();
  const result = remote.invoke(null);
  go.open();
  expect((await result).log).toEqual(["item0", "item1", "after"]);
  expect(ran.filter((n) => n === 0)).toEqual([0]);
});

test("every activity can run beside itself, and again afterwards", async () => {
  const site = await openSite();
  const execute = async (input: unknown, next: (input: unknown) => Promise<unknown>) => {
    await Promise.allSettled([next(input), next(input)]);
    return next(input);
  };
  await site.startWorker(graphs, { worker: { interceptors: { activity: [() => ({ inbound: { execute } })] } } });
  const { remote } = site.open(graphs.outer, (run) => run.once("key", () => sleep(5)));
  const updates = (events: any[]) => events.flatMap((one) => (one.type === "update" ? JSON.stringify(one) : [])).sort();
  const [away, here] = [await collect(remote.stream({ n: 8 })), await collect(graphs.outer.stream({ n: 8 }))];
  expect(away.at(-1)).toEqual(here.at(-1));
  expect(updates(away)).toEqual(updates(here));
});

test("an attempt that starts after its successor leaves the task to it", async () => {
  const site = await openSite();
  const began = gate();
  let late: Promise<unknown> | undefined;
  const execute = (input: any, next: (input: unknown) => Promise<unknown>) => {
    if (late || input.args[0].task !== 0) return next(input);
    late = began.opened.then(() => next(input)).catch(() => {});
    throw new Error("This attempt is held up");
  };
  await site.startWorker(graphs, { worker: { interceptors: { activity: [() => ({ inbound: { execute } })] } } });
  const ran: string[] = [];
  const { remote } = site.open(graphs.chain, ({ node }) => ran.push(node) === 1 && (began.open(), late));
  expect([(await remote.invoke({})).log, ran]).toEqual([ABC, ABC]);
});

test("a node outlasts many heartbeat timeouts, and runs once", async () => {
  const site = await openSite({ leaseMs: 3000 });
  await site.startWorker(graphs);
  let starts = 0;
  await site.open(graphs.chain, ({ node }) => node === "b" && (starts++, sleep(9500))).remote.invoke({});
  expect(starts).toBe(1);
});

test("a task that keeps losing its worker fails in the end", async () => {
  const site = await openSite();
  const { remote } = site.open(graphs.chain);
  let isMarked = false;
  const execute = async (input: unknown, next: (input: unknown) => Promise<unknown>) => {
    const result = await next(input);
    if (!isMarked) isMarked = (await site.sql("UPDATE graphc_tasks SET starts = 10 RETURNING 1")).length > 0;
    return result;
  };
  await site.startWorker(graphs, { worker: { interceptors: { activity: [() => ({ inbound: { execute } })] } } });
  expect(await failure(remote.invoke({}))).toMatchObject({
    code: "node-failed",
    node: "a",
    message: expect.stringContaining("10 times"),
  });
  expect((await remote.invoke(null)).log).toEqual(ABC);
});

const KEY = "k".repeat(32);
const closedLater = async (url: string, options?: object) => {
  const checkpointer = await postgresCheckpointer(url, options);
  onTestFinished(() => checkpointer.close());
  return { checkpointer };
};

test.each<[string, string, string, (url: string) => Promise<object> | object]>([
  ["lacks the graph", "stale", 'no graph "chain"', () => ({ graphs: [graphs.fan] })],
  ["has another build", "stale", "other fields or nodes", () => ({ graphs: [namesakes.chain] })],
  ["has no context", "node-failed", "no model", () => ({ context: () => Promise.reject(new Error("no model")) })],
  ["has another key", "storage", "same `key`", (url) => closedLater(url, { key: "x".repeat(32) })],
  ["has another database", "storage", "same database", async () => closedLater(await newDatabase())],
])("a worker that %s fails the call, and nothing is lost", async (_, code, words, optionsOf) => {
  const site = await openSite({ key: KEY });
  const stop = await site.startWorker(graphs, await optionsOf(site.url));
  const { remote, local } = site.open(graphs.chain);
  expect(await failure(remote.invoke({ text: "kept" }))).toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
  await stop();
  expect(await local.invoke(null)).toMatchObject({ log: ABC, text: "kept" });
});

test("a worker serves two graphs whose specs have one name", async () => {
  const site = await openSite();
  await site.startWorker([graphs.chain, namesakes.chain]);
  expect((await site.open(graphs.chain).remote.invoke({})).log).toEqual(ABC);
  expect(await site.open(namesakes.chain).remote.invoke({})).toEqual({ n: 1 });
});

test("a workflow that cannot start leaves its thread free", async () => {
  const site = await openSite();
  const { checkpointer, connection } = site;
  const client = await createClient({ checkpointer, connection, namespace: "missing" });
  onTestFinished(() => client.close());
  const { thread, local } = site.open(graphs.chain);
  expect(await failure(client.graph(graphs.chain).invoke({}, { thread }))).toMatchObject({
    code: "storage",
    message: expect.stringContaining("missing"),
  });
  expect((await local.invoke(null)).log).toEqual(ABC);
});

anyTest("a bare address is refused before anything connects", async () => {
  const error = await failure(createClient({ checkpointer: memoryCheckpointer(), connection: "host:1" as never }));
  expect(error.message).toContain("connection must be an object");
});

test("wrong options are refused", async () => {
  const { checkpointer, connection, client } = await openSite();
  const place = { checkpointer, connection };
  const remote: any = client.graph(graphs.chain);
  const refusals: [Promise<unknown>, RegExp][] = [
    [createClient({ connection, checkpointer: memoryCheckpointer() }), /postgresCheckpointer/],
    [createClient({ ...place, queue: "q" } as never), /no option "queue"/],
    [createClient({ ...place, taskQueue: "" }), /taskQueue must be a name/],
    [createClient({ ...place, namespace: 1 as never }), /namespace must be a name/],
    [createWorker({ ...place, graphs: [] }), /at least one/],
    [createWorker({ ...place, graphs: [{} as never] }), /generated module/],
    [createWorker({ ...place, graphs: [graphs.chain, graphs.chain] }), /named "chain"/],
    [createWorker({ ...place, graphs: [graphs.chain], context: {} as never }), /function/],
    [remote.invoke({}, { context: {} }), /give it to the worker/],
    [remote.invoke({}, { checkpointer: memoryCheckpointer() }), /its client/],
    [remote.start({}), /option thread/],
  ];
  const errors = await Promise.all(refusals.map(([call]) => failure(call)));
  expect(errors.map(({ code, message }) => [code, message])).toEqual(
    refusals.map(([, words]) => ["invalid-input", expect.stringMatching(words)]),
  );
});
