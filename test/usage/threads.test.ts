import { createCheckpointer, memoryStorage, resume } from "graphc";
import { expect, test } from "vitest";
import { DATABASES, script } from "../durability/support.js";
import { collect, failure, never, on } from "../runtime/support.js";
import { onBackends } from "../support/backends.js";
import { at, boom, onThreads } from "../threads/support.js";
import { build, fakeModel, prices, used } from "./support.js";

const { graphs, folder } = await build("unmetered", "chain", "fan", "capped", "lifelong", "visiting", "twice");
const ask = (run: any) => fakeModel().ask(run);

onThreads((open) => {
  const usageOf = async (t: any) => (await t.graph.getState()).usage;
  const callsOf = async (t: any) => Object.values<any>(await usageOf(t)).map(({ calls }) => calls);

  test("usage outlasts a pause, a failure, an edit, a discard and a build with no meter", async () => {
    const t = open(graphs.chain.with({ prices }));
    await t.invoke({}, async (run) => (await ask(run), run.node === "b" && run.interrupt("?")));
    expect(await usageOf(t)).toEqual({ run: used(2, 20, 0.2), thread: used(2, 20, 0.2) });
    await failure(t.invoke(resume(1), (run) => fakeModel().ask(run, 10, boom)));
    expect((await t.graph.updateState({ n: 1 })).usage.run).toEqual(used(3, 20, 0.2));
    await t.invoke({}, ask, { pauseBefore: ["b"] });
    await t.invoke({}, ask, { discard: true });
    expect(await usageOf(t)).toEqual({ run: used(2, 20, 0.2), thread: used(6, 50, 0.5) });
    await t.as(graphs.unmetered).invoke({});
    expect(await usageOf(t)).toEqual({ run: used(0, 0, 0), thread: used(6, 50, 0.5) });
  });

  test("a thread that was never metered has zero usage", async () => {
    const t = open(graphs.unmetered);
    await t.invoke({});
    expect(await usageOf(t)).toEqual({ run: used(0, 0, 0), thread: used(0, 0, 0) });
  });

  test("a refused run keeps its finished work, and goes on under a higher budget", async () => {
    const [t, model] = [open(graphs.fan), fakeModel()];
    const hook = (run: any) => model.ask(run);
    await failure(t.invoke({ n: 20 }, hook, { budget: { calls: 5 } }));
    await failure(t.invoke(null, hook, { budget: { calls: 5 } }));
    expect([(await t.graph.getState()).error.code, model.requests]).toEqual(["budget", 5]);
    expect((await t.invoke(null, hook, { budget: { calls: 20 } })).log).toHaveLength(20);
    expect([await callsOf(t), model.requests]).toEqual([[20, 20], 20]);
  });

  test.each(["lifelong", "visiting"] as const)("a budget for the thread holds across the runs of %s", async (name) => {
    const t = open(graphs[name]);
    for (let run = 0; run < 3; run++) await t.invoke({}, ask);
    expect((await failure(t.invoke({}, ask))).message).toContain("budget of 3 calls for the thread is spent");
  });

  test("a subgraph's budget outlasts a pause and a rewind", async () => {
    const t = open(graphs.twice);
    await t.invoke({}, async (run) => (await ask(run), run.interrupt("?")));
    const { checkpoint } = await t.graph.getState();
    await t.invoke(resume(1), (run) => (run.node === "x" ? ask(run) : run.interrupt("?")));
    expect(await failure(t.invoke(resume(1), ask, { checkpoint }))).toMatchObject({ code: "budget", node: "one/x" });
  });

  test("a rewind refunds nothing, to the thread or to the run that it goes back to", async () => {
    const t = open(graphs.chain);
    await t.invoke({}, ask);
    const { checkpoint } = (await collect(t.graph.getStateHistory())).at(-1);
    await t.invoke({}, (run) => Promise.all([ask(run), ask(run)]));
    let seen: any;
    await t.invoke(
      null,
      at("a", (run) => ((seen = run.usage), ask(run))),
      { checkpoint },
    );
    expect([seen.calls, await callsOf(t)]).toEqual([2, [3, 7]]);
    await t.graph.updateState({ n: 1 }, { checkpoint });
    expect((await failure(t.invoke(null, ask, { budget: { calls: 3 } }))).code).toBe("budget");
    await t.invoke({}, ask, { checkpoint });
    expect(await callsOf(t)).toEqual([2, 9]);
  });

  test("run.usage is the same on a replay", async () => {
    const t = open(graphs.chain.with({ prices }));
    const seen: unknown[] = [];
    const hook = async (run: any) => (await ask(run), run.node === "b" && (seen.push(run.usage), run.interrupt("?")));
    await t.invoke({}, hook);
    await t.invoke(resume(1), hook);
    expect(seen).toEqual([used(1, 10, 0.1), used(1, 10, 0.1)]);
  });

  test("a call that is cut off counts as the largest so far", async () => {
    const [t, controller] = [open(graphs.chain.with({ prices })), new AbortController()];
    const hook = (run: any) => fakeModel().ask(run, 40, () => run.node === "b" && (controller.abort(), never()));
    await failure(t.invoke({}, hook, { signal: controller.signal }));
    expect((await usageOf(t)).run).toEqual(used(2, 40, 0.4, { unfinished: 1 }));
    for (const budget of [{ tokens: 80 }, { usd: 0.8 }])
      expect((await failure(t.invoke(null, ask, { budget }))).message).toContain("an estimate for 1 call");
    expect((await t.invoke(null, ask, { budget: { tokens: 81, usd: 0.81 } })).log).toEqual(["a", "b"]);
  });

  test("calls that had no price leave usd unknown, until a price comes", async () => {
    const t = open(graphs.chain);
    await t.invoke({}, ask);
    expect((await usageOf(t)).thread).toEqual(used(2, 20, null));
    const known = (run: any) => fakeModel().ask(run, 0, undefined, "free");
    const options = { budget: { usd: 1, per: "thread" }, prices: { free: { input: 0, output: 0 } } };
    expect((await failure(t.invoke({}, known, options))).message).toContain('has used "fake", which has no price');
    await t.invoke(null, known, { ...options, prices: { ...options.prices, ...prices } });
    expect((await usageOf(t)).thread).toEqual(used(4, 20, 0.2));
  });
});

function counting() {
  const storage = memoryStorage();
  const written = { rows: 0, bytes: 0, fails: false };
  const checkpointer = createCheckpointer({
    ...storage,
    async write(...args) {
      if (written.fails) throw new Error("down");
      for (const { data } of args[3]) [written.rows, written.bytes] = [written.rows + 1, written.bytes + data.length];
      return storage.write(...args);
    },
  });
  return { storage, written, checkpointer, thread: "t" };
}

test("a fan-out shares its writes, and their size is linear", async () => {
  const cost = async (n: number, budget: object) => {
    const { written, checkpointer, thread } = counting();
    await graphs.fan.invoke({ n }, on(ask, { budget, checkpointer, thread }));
    return written;
  };
  expect((await cost(1000, { calls: 1000 })).rows).toBeLessThan(100);
  const [few, many] = [await cost(250, { tokens: 1e6 }), await cost(1000, { tokens: 1e6 })];
  expect(many.bytes).toBeLessThan(few.bytes * 5);
});

test("no request leaves that could not be saved, and catching that changes nothing", async () => {
  const [{ written, checkpointer, thread }, model] = [counting(), fakeModel()];
  const hook = (run: any) => ((written.fails = true), model.ask(run).catch(() => {}));
  const { code } = await failure(graphs.chain.invoke({}, on(hook, { checkpointer, thread })));
  expect([code, model.requests]).toEqual(["storage", 0]);
});

test("pruning keeps the usage, and a branch past a damaged row keeps all that can be read", async () => {
  const { storage, checkpointer, thread } = counting();
  const graph = graphs.chain.with(on(ask, { checkpointer, thread }));
  await graph.invoke({});
  await checkpointer.prune(thread);
  const { checkpoint, usage } = await graph.getState();
  expect(usage.thread.calls).toBe(2);
  await graph.invoke({});
  (await storage.read(thread, 1e9, 1))[0]!.data.fill(1, 4);
  await graph.invoke({}, { checkpoint });
  expect((await graph.getState()).usage.thread.calls).toBe(6);
});

const start = script(
  folder,
  "spender",
  `const { default: graph } = await import("./generated/" + given.graph + ".js");
  const checkpointer = createCheckpointer(await connect(), { leaseMs: 500 });
  let requests = 0;
  const request = async () => {
    fs.appendFileSync(given.log, "x");
    if (++requests === given.killAt) process.kill(process.pid, "SIGKILL");
    await sleep(1);
  };
  const ask = (run) => run.spend("fake", request, () => ({ inputTokens: 10, outputTokens: 0 }));
  const on = given.graph === "fan" ? ask : async (run) => { for (;;) await ask(run); };
  const bound = graph.with({ checkpointer, thread: "t", budget: given.budget, context: { on } });
  const { code } = await whenFree(() => bound.invoke(given.input)).catch((error) => error);
  say(JSON.stringify({ code, requests: fs.statSync(given.log).size, ...(await bound.getState()).usage.run }));
  await checkpointer.close();`,
);

onBackends((create, backend) => {
  test.each([
    ["chain", { calls: 20 }, 20, 1],
    ["chain", { tokens: 200 }, 20, 1],
    ["fan", { tokens: 200 }, 20, 1],
    // All twenty were saved together, and so count though only seven had left.
    ["fan", { calls: 20 }, 7, 20],
  ])("%s is held to %j across a SIGKILL", async (graph, budget, requests, unfinished) => {
    const log = `${folder}/${crypto.randomUUID()}.log`;
    const given = { backend, address: (await create()).address, graph, budget, log };
    expect(await start({ ...given, input: { n: 1000 }, killAt: 7 }).ended).toBe("SIGKILL");
    const result = await start({ ...given, input: null }).result();
    expect(result).toMatchObject({ code: "budget", requests, calls: 20, unfinished });
  });
}, DATABASES);
