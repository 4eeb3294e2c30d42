// What befalls a queue in use: slow storage, a wrong key, a deploy, a deletion, a flood of events.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { resume } from "graphc";
import { createRunner } from "graphc/runner";
import { expect, onTestFinished, test } from "vitest";
import { Runs } from "../../dist/runtime/hosts/runner/runs.js";
import { BACKENDS, onBackends } from "../support/backends.js";
import { buildGraphs, CLI } from "../support/project.js";
import { cuttable, FAULTS, type Fault } from "./cuts.js";
import { eventually, gate } from "./support.js";

const asks = (migrate: string) => `
  export default state({ log: append<string>() }).graph({ ${migrate} start: "first", edges: { first: "second", second: END },
    nodes: { first: (_s, run) => ({ log: [run.interrupt<string>("1?")] }), second: (_s, run) => ({ log: [run.interrupt<string>("2?")] }) } });`;

const { graphs, folder } = await buildGraphs({
  one: `export default state({ log: append<string>() }).context<{ on: (run: any) => unknown }>()
    .graph({ start: "a", nodes: { a: async (_s, run) => (await run.context.on(run), { log: ["a"] }) }, edges: { a: END } });`,
  once: `export default state({ log: append<string>() }).context<{ on: (run: any) => Promise<string> }>()
    .graph({ start: "a", nodes: { a: async (_s, run) => ({ log: [await run.once("pay", () => run.context.on(run))] }) }, edges: { a: END } });`,
  fills: `export default state({ n: sum(), table: merge<Record<string, string>>() }).graph({ start: "fill",
    nodes: { fill: (s) => ({ n: 1, table: { ["key " + (s.n % 25)]: "step " + s.n } }) }, edges: { fill: (s) => (s.n >= 40 ? END : "fill") } });`,
  asks: asks(""),
  pair: `const S = state({ log: append<string>(), n: sum() });
    const sub = S.graph({ start: "add", nodes: { add: () => ({ n: 1, log: [crypto.randomUUID().padEnd(1000)] }) }, edges: { add: (s) => (s.n >= 30 ? END : "add") } });
    export default S.graph({ start: ["left", "right"], nodes: { left: { graph: sub }, right: { graph: sub } }, edges: { left: END, right: END } });`,
});
const newer = (await buildGraphs({ asks: asks("migrate: { version: 1, state: (old) => ({ log: old.log }) },") }))
  .graphs;

async function all(events: AsyncIterable<any>) {
  const found: any[] = [];
  for await (const event of events) found.push(event);
  return found;
}

async function bytesOfEvents(checkpointer: any) {
  const sqlite = checkpointer["~parts"].storage[Symbol.for("graphc.sqlite")];
  return (await sqlite.all("SELECT sum(length(data)) AS bytes FROM graphc_run_events"))[0].bytes;
}

onBackends(
  (create) => {
    function runnerOn(checkpointer: any, graph: any) {
      const errors: any[] = [];
      const onError = (error: unknown) => errors.push(error);
      const runner = createRunner({ graphs: [graph], checkpointer, context: { on() {} }, onError });
      onTestFinished(() => runner.close());
      return { errors, runner, queued: runner.graph(graph.with({ thread: "t" })) as any };
    }

    /** A client, which queues runs and takes none. */
    async function queueOf(graph: any, saving?: object) {
      const database = await create();
      const cluster = await cuttable(database, [graph], saving);
      const client = cluster.start({ takesRuns: false });
      onTestFinished(() => client.close());
      return { ...cluster, database, queued: client.graph(graph, "t") };
    }

    /** Cancels a run whose `run.once` ends only after the run has. Gives how often it has then run, once `null` has gone on. */
    async function paymentsAfterCancel(given: { cutAt?: number; fault?: Fault; isSlow?: boolean }) {
      const cluster = await queueOf(graphs.once);
      const { queued } = cluster;
      await queued.start({});
      let payments = 0;
      const paid = gate<string>();
      const victim = cluster.start(given, async () => {
        payments++;
        // The save of the cancelled thread outlasts the time that an aborted call waits for it.
        if (given.isSlow) victim.delay = () => ((victim.delay = undefined), new Promise((go) => setTimeout(go, 1000)));
        await queued.cancel();
        return paid;
      });
      const ended = queued.attach().catch(() => {});
      await Promise.race([ended, victim.died]);
      paid.open("paid");
      const { storage } = cluster.checkpointer["~parts"];
      await eventually(async () => expect(victim.isDead || !(await storage.isHeld("t"))).toBe(true));
      void victim.close();
      await cluster.lapseLeases();
      const heir = cluster.start({}, () => (payments++, "paid"));
      await ended;
      await queued.start(null);
      expect(await queued.attach()).toEqual({ log: ["paid"] });
      expect((await queued.listRuns()).map(({ status }: any) => status)).toEqual(["done", "cancelled"]);
      await heir.close();
      return payments;
    }

    test("a run.once that outlasts its cancelled run is kept, unless the process dies before it is saved", async () => {
      // The writes are the claim, the taking, the input, the cancelled thread, the ending, the result and the release.
      const cuts = FAULTS.flatMap((fault) => [4, 5, 6].map((cutAt) => ({ fault, cutAt })));
      const isLost = ({ fault, cutAt }: (typeof cuts)[number]) =>
        fault === "before" || (fault === "after" && cutAt < 6);
      expect(await Promise.all([{ isSlow: true }, ...cuts].map(paymentsAfterCancel))).toEqual([
        1,
        ...cuts.map((cut) => (isLost(cut) ? 2 : 1)),
      ]);
    });

    test("a run whose queueing loses its reply is accepted", async () => {
      const cluster = await queueOf(graphs.one);
      // The first write makes the thread.
      const host = cluster.start({ cutAt: 2, fault: "lost reply" });
      onTestFinished(() => host.close());
      expect(await host.graph(graphs.one, "t").start({ log: [">"] })).toMatchObject({ number: 1 });
      expect(await cluster.queued.attach()).toEqual({ log: [">", "a"] });
    });

    test("a run that is queued is accepted, though the write that interrupts the others fails", async () => {
      const cluster = await queueOf(graphs.one);
      await cluster.queued.start({ log: ["1"] });
      const client = cluster.start({ takesRuns: false, cutAt: 2, fault: "outage" });
      await client.graph(graphs.one, "t").start({ log: ["2"] }, { ifBusy: "interrupt" });
      await client.close();
      const host = cluster.start({});
      onTestFinished(() => host.close());
      expect(await cluster.queued.attach()).toEqual({ log: ["1", "2", "a"] });
    });

    test("a thread that null goes on with shows as pending, and its followers get its state at once", async () => {
      const cluster = await queueOf(graphs.one);
      const { checkpointer, queued } = cluster;
      await graphs.one.invoke({ log: [">"] }, { checkpointer, thread: "t", pauseBefore: ["a"], context: {} });
      await queued.start(null);
      const held = gate();
      const host = cluster.start({}, () => held);
      onTestFinished(() => host.close());
      const events = queued.follow();
      await events.next();
      expect((await events.next()).value.state()).toEqual({ log: [">"] });
      expect((await checkpointer.findThreads()).threads).toMatchObject([{ status: "pending" }]);
      held.open();
      await all(events);
    });

    test("a process with another key leaves a run in the queue, and says why", async () => {
      const key = "k".repeat(32);
      const { database, queued } = await queueOf(graphs.one, { key });
      await queued.start({ log: [">"] });
      await queued.start({ log: ["-"] }, { thread: "other" });
      const wrong = runnerOn(await database.checkpointer({ key: "w".repeat(32) }), graphs.one);
      await eventually(() => expect(wrong.errors).toHaveLength(2));
      expect(wrong.errors[0].message).toMatch(/left in the queue.*another key/);
      expect(await wrong.queued.listRuns()).toMatchObject([{ status: "queued", error: { code: "storage" } }]);
      await queued.cancel({ thread: "other" });
      expect(await queued.listRuns({ thread: "other" })).toMatchObject([{ status: "cancelled" }]);
      runnerOn(await database.checkpointer({ key }), graphs.one);
      expect(await queued.attach()).toEqual({ log: [">", "a"] });
      expect(wrong.errors).toHaveLength(2);
    });

    test("in a deploy, a queued answer is converted by the new build, and the old one leaves it the thread", async () => {
      const { checkpointer, queued } = await queueOf(graphs.asks);
      await graphs.asks.invoke({}, { checkpointer, thread: "t" });
      await queued.start(resume("x"));
      const first = runnerOn(checkpointer, newer.asks);
      await first.queued.attach();
      await first.runner.close();
      await queued.start(resume("y"));
      const old = runnerOn(checkpointer, graphs.asks);
      await eventually(() => expect(old.errors).toMatchObject([{ code: "thread-mismatch" }]));
      const { queued: latest } = runnerOn(checkpointer, newer.asks);
      expect(await latest.attach()).toEqual({ log: ["x", "y"] });
      expect((await all(latest.follow())).filter(({ type }) => type === "started")).toHaveLength(1);
    });

    test("those who follow a thread that is deleted are told, though it is made again", async () => {
      const { checkpointer, queued } = await queueOf(graphs.one);
      const runs = new Runs({ graphs: [], checkpointer });
      onTestFinished(() => runs.drain());
      await queued.start({});
      const ofRun = queued.attach().catch((error: Error) => error.message);
      const ofThread = runs.followers.queued("t", 0, new AbortController().signal);
      expect((await ofThread.next()).value).toMatchObject({ number: 1 });
      await checkpointer.deleteThread("t");
      await queued.start({});
      expect(await ofRun).toMatch(/deleted/);
      await expect(ofThread.next()).rejects.toThrow(/deleted/);
    });

    test("graphc threads passes over a thread with a queued run, unless it is named", async () => {
      const { checkpointer, queued, database } = await queueOf(graphs.one);
      await graphs.one.invoke({}, { checkpointer, thread: "t", context: { on() {} } });
      for (const thread of ["t", "new"]) await queued.start({}, { thread });
      const remove = (...args: string[]) =>
        promisify(execFile)(process.execPath, [CLI, "threads", "delete", "--database", database.address, ...args]);
      await expect(remove("--status", "done", "--yes")).rejects.toThrow(/skipped t: a run is queued on it/);
      await remove("t", "new");
      expect([await queued.listRuns(), (await checkpointer.findThreads()).threads]).toEqual([[], []]);
    });
  },
  ["sqlite", "postgres"],
);

test("a process exits after close, though a follower has stopped reading", async () => {
  const script = `
    import { createRunner } from "graphc/runner";
    import { sqliteCheckpointer } from "graphc/sqlite";
    import graph from "./generated/one.js";
    const checkpointer = await sqliteCheckpointer(":memory:");
    const runner = createRunner({ graphs: [graph], checkpointer, context: { on() {} } });
    const queued = runner.graph(graph.with({ thread: "t" }));
    await queued.start({});
    console.log((await queued.follow().next()).value.type);
    await runner.close();
    await checkpointer.close();`;
  const args = ["--input-type=module", "--eval", script];
  expect((await promisify(execFile)(process.execPath, args, { cwd: folder, timeout: 90_000 })).stdout).toBe(
    "started\n",
  );
});

test("the events of a step weigh what it has changed of a large merge field, and give each state whole", async () => {
  const cluster = await cuttable(await BACKENDS.sqlite(), [graphs.fills]);
  const host = cluster.start({});
  onTestFinished(() => host.close());
  const queued = host.graph(graphs.fills, "t");
  const table = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`key ${n}`, `${n}`.padEnd(50)]));
  await queued.start({ table });
  const states = (await all(queued.follow())).flatMap(({ state }) => state?.() ?? []);
  const expected = [{ n: 0, table }];
  for (let n = 0; n < 40; n++)
    expected.push({ n: n + 1, table: { ...expected[n]!.table, [`key ${n % 25}`]: `step ${n}` } });
  expect(JSON.stringify(states)).toBe(JSON.stringify(expected));
  expect(await bytesOfEvents(cluster.checkpointer)).toBeLessThan(1.5 * JSON.stringify(table).length);
});

test("the events of subgraphs that run side by side weigh what each step has added", async () => {
  const cluster = await cuttable(await BACKENDS.sqlite(), [graphs.pair]);
  const host = cluster.start({});
  onTestFinished(() => host.close());
  const queued = host.graph(graphs.pair, "t");
  await queued.start({});
  const events = await all(queued.follow());
  const logOf = (side: string) => events.findLast(({ type, path }) => type === "state" && path[0] === side).state().log;
  const { log } = await queued.attach();
  expect([...logOf("left"), ...logOf("right")]).toEqual(log);
  // An item is in an update and a state of its subgraph, and in those of the graph.
  expect(await bytesOfEvents(cluster.checkpointer)).toBeLessThan(5 * JSON.stringify(log).length);
});

test("of a flood of events, those past the limit are left out, with one warning", async () => {
  const cluster = await cuttable(await BACKENDS.sqlite(), [graphs.one]);
  const megabyte = "x".repeat(2 ** 20);
  const host = cluster.start({}, (run) => Array.from({ length: 1000 }, () => run.emit(megabyte)));
  onTestFinished(() => host.close());
  const queued = host.graph(graphs.one, "t");
  await queued.start({});
  const types = (await all(queued.follow())).map(({ type }) => type);
  expect(types.filter((type) => type === "custom")).toHaveLength(32);
  expect([types.slice(-3), await queued.attach()]).toEqual([["update", "checkpoint", "ended"], { log: ["a"] }]);
  expect(host.errors).toMatchObject([{ message: expect.stringMatching(/faster than they can be saved/) }]);
});
