// Work that is done is neither repeated nor forgotten.
import { setTimeout as sleep } from "node:timers/promises";
import { createCheckpointer, memoryCheckpointer, memoryStorage, resume } from "graphc";
import { check } from "graphc/compiler";
import { testRun } from "graphc/testing";
import { afterEach, describe, expect, test, vi } from "vitest";
import { IMPORTS, lines, saying } from "../langchain/support.js";
import { collect, failure, gate, logging, never } from "../runtime/support.js";
import { buildGraphs, makeProject, specFiles } from "../support/project.js";
import { at, boom, onThreads } from "./support.js";

const S = logging();
const AGENT = `${IMPORTS}
const S = state({ messages: messages(), paid: sum() }).context<{ model: BaseChatModel; wait?(): Promise<void> }>();
const pay = stateTool(S, { name: "pay", description: "", schema: z.object({}) }, () => ({ content: "receipt", update: { paid: 5 } }));
const ask = stateTool(S, { name: "ask", description: "", schema: z.object({}) }, async (_, __, run) => (await run.context.wait?.(), run.interrupt<string>("ok?")));
const agent = toolAgent(S, { model: (run) => run.context.model, tools: [pay, ask], limit: 3 });`;
const rescued = (options: string) => `import two from "./two.js"; ${S} export default S.graph({ start: "sub",
  nodes: { sub: { graph: two, onError: "fix", ${options} }, fix: note }, edges: { sub: END, fix: END } });`;
const { graphs } = await buildGraphs({
  one: `${S} export default S.graph({ start: "a", nodes: { a: note }, edges: { a: END } });`,
  two: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: "b", b: END } });`,
  beside: `${S} export default S.graph({ start: ["a", "b"], nodes: { a: note, b: note }, edges: { a: END, b: END } });`,
  timed: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, timeout: 50 } }, edges: { a: END } });`,
  everywhere: `import one from "./one.js"; ${S} export default S.graph({ start: "lap",
    nodes: { lap: { run: note, limit: { max: 2, else: "sub" } }, w: { each: item }, sub: { graph: one, retry: { attempts: 2, delay: 0 } },
      caller: { run: async (_, run) => { await run.call(one, {}); await run.call(one, {}); }, retry: { attempts: 2, delay: 0 } } },
    edges: { lap: () => [send("w", 1), send("w", 1)], w: "lap", sub: "caller", caller: END } });`,
  nested: `import one from "./one.js"; ${S} export default S.graph({ start: "twice", edges: { twice: END }, nodes: { twice: { retry: { attempts: 2, delay: 0 },
    run: async (_, run) => { for (const key of ["x", "y"]) await run.once(key, async () => (await Promise.resolve(), run.call(one, {}))); } } } });`,
  both: `import two from "./two.js"; ${S} export default S.graph({ start: ["x", "y"], nodes: { x: { graph: two }, y: { graph: two } }, edges: { x: END, y: END } });`,
  dropping: rescued(""),
  keeping: rescued("keepWrites: true"),
  keepingLast: rescued("keepWrites: true, retry: { attempts: 2, delay: 0 }"),
  agent: `${AGENT} export default agent;`,
  around: `${AGENT} export default S.graph({ start: "agent", nodes: { agent: { graph: agent } }, edges: { agent: END } });`,
});

afterEach(() => void vi.useRealTimers());

describe("a run.once that outlasts its call", () => {
  /** Leaves a payment under way, and gives the graph once its call has rejected. */
  async function leftPaying(name: "one" | "timed") {
    vi.useFakeTimers();
    const [began, payment, leave] = [gate(), gate<string>(), new AbortController()];
    const pay = vi.fn(() => (began.open(), payment.opened));
    const context = { on: (run: any) => run.once("pay", pay) };
    const graph = graphs[name].with({ checkpointer: memoryCheckpointer(), thread: "t", context });
    const call = failure(graph.invoke({}, { signal: leave.signal }));
    await began.opened;
    if (name === "one") leave.abort();
    await vi.advanceTimersByTimeAsync(3000);
    return { graph, payment, pay, code: (await call).code };
  }

  test.each([
    ["one", "aborted"],
    ["timed", "node-failed"],
  ] as const)("holds the thread, and is saved: %s", async (name, expected) => {
    const { graph, payment, pay, code } = await leftPaying(name);
    await vi.advanceTimersByTimeAsync(300_000);
    expect([code, (await failure(graph.invoke(null))).code]).toEqual([expected, "thread-busy"]);
    expect(await graph.getState()).toMatchObject({ status: "failed", isRunning: true });
    payment.open("receipt");
    await vi.advanceTimersByTimeAsync(1);
    expect(await graph.getState()).toMatchObject({ status: "failed", isRunning: false, error: { code } });
    expect([await graph.invoke(null), pay.mock.calls.length]).toEqual([{ log: ["a"] }, 1]);
  });

  test("is given up after ten minutes, and then runs again under the same key", async () => {
    const { graph, payment, pay } = await leftPaying("one");
    await vi.advanceTimersByTimeAsync(600_000);
    payment.open("receipt");
    await graph.invoke(null);
    expect(pay.mock.calls).toEqual([pay.mock.calls[0], pay.mock.calls[0]]);
  });
});

test.each(["claim", "write", "release"] as const)("an abort does not wait for a %s that is stuck", async (method) => {
  vi.useFakeTimers();
  const checkpointer = createCheckpointer({ ...memoryStorage(), [method]: never });
  const leave = new AbortController();
  const call = failure(graphs.one.invoke({}, { checkpointer, thread: "t", signal: leave.signal }));
  await vi.advanceTimersByTimeAsync(10);
  leave.abort();
  await vi.advanceTimersByTimeAsync(2500);
  expect((await call).code).toBe("aborted");
});

describe("a stream that is not read", () => {
  async function dropped(name: "two" | "dropping") {
    vi.useFakeTimers();
    const ran: string[] = [];
    const context = { on: (run: any) => void ran.push(run.node) };
    const graph = graphs[name].with({ checkpointer: memoryCheckpointer(), thread: "t", context });
    const stream = graph.stream({});
    await stream.next();
    await vi.advanceTimersByTimeAsync(45_000);
    return { graph, stream, ran };
  }

  test.each(["two", "dropping"] as const)("lets its thread go, and runs nothing more: %s", async (name) => {
    const { graph, stream, ran } = await dropped(name);
    expect(await graph.getState()).toMatchObject({ status: "pending", isRunning: false });
    expect(await graph.invoke(null)).toEqual({ log: ["a", "b"] });
    expect([(await failure(collect(stream))).code, ran]).toEqual(["thread-busy", ["a", "b"]]);
  });

  test("goes on for a slow reader, if nobody has used the thread", async () => {
    const { stream } = await dropped("two");
    expect((await collect(stream)).at(-1).output).toEqual({ log: ["a", "b"] });
  });

  test("lets it go while a task waits for a slot", async () => {
    vi.useFakeTimers();
    const graph = graphs.both.with({ checkpointer: memoryCheckpointer(), thread: "t", concurrency: 1 });
    await graph.stream({}).next();
    await vi.advanceTimersByTimeAsync(45_000);
    expect((await graph.invoke(null)).log).toHaveLength(4);
  });

  test("keeps its thread while a node runs", async () => {
    vi.useFakeTimers();
    const context = { on: (run: any) => (run.emit("begun"), never()) };
    const graph = graphs.one.with({ checkpointer: memoryCheckpointer(), thread: "t", context });
    await graph.stream({}).next();
    await vi.advanceTimersByTimeAsync(120_000);
    expect((await failure(graph.invoke(null))).code).toBe("thread-busy");
  });
});

describe.each(["agent", "around"] as const)("a finished tool call keeps its result and its write: %s", (name) => {
  const CALLS = [
    ["ask", {}],
    ["pay", {}],
  ] as any;
  const EXPECTED = [
    expect.stringMatching(/^tool: receipt/),
    expect.stringMatching(/^tool!: .*did not come to a result/),
    "human: stop",
    "ai: ok",
  ];

  test("after discard", async () => {
    const graph = graphs[name].with({
      checkpointer: memoryCheckpointer(),
      thread: "t",
      context: { model: saying(CALLS, "ok") },
    });
    await graph.invoke({ messages: "go" });
    const { messages, paid } = await graph.invoke({ messages: "stop" }, { discard: true });
    expect([lines(messages), paid]).toEqual([["human: go", "ai: ask, pay", ...EXPECTED], 5]);
  });

  test("after an abort", async () => {
    const leave = new AbortController();
    const wait = async () => (await sleep(50), leave.abort(), never());
    const graph = graphs[name].with({
      checkpointer: memoryCheckpointer(),
      thread: "t",
      context: { model: saying(CALLS, "ok"), wait },
    });
    await failure(graph.invoke({ messages: "go" }, { signal: leave.signal }));
    const { messages, paid } = await graph.invoke({ messages: "stop" });
    expect([lines(messages), paid]).toEqual([["human: go", "ai: ask, pay", ...EXPECTED], 5]);
  });
});

describe("keepWrites", () => {
  test.each([
    ["dropping", ["fix"]],
    ["keeping", ["a", "fix"]],
    ["keepingLast", ["a", "fix"]],
  ] as const)("%s gives %j", async (name, log) => {
    expect(await graphs[name].invoke({}, { context: { on: at("b", boom) } })).toEqual({ log });
    expect(await graphs[name].invoke({})).toEqual({ log: ["a", "b"] });
  });

  test("is refused where it would mean nothing, and its writes count in the proofs", async () => {
    const child = `const S = state({ n: value(0) });
      const refund = S.graph({ start: "undo", nodes: { undo: () => ({ n: 0 }), go: () => {} }, edges: { undo: "go", go: END } });`;
    const loop = (keep: boolean) => `${child} export default S.graph({ input: [], start: "count",
      nodes: { count: (s) => ({ n: s.n + 1 }), sub: { graph: refund, onError: "count", keepWrites: ${keep} } },
      edges: { count: (s) => (s.n < 3 ? "sub" : END), sub: END } });`;
    const cwd = makeProject(
      specFiles({
        alone: `${child} export default S.graph({ start: "sub", nodes: { sub: { graph: refund, keepWrites: true } }, edges: { sub: END } });`,
        ends: loop(false),
        endless: loop(true),
      }),
    );
    const { diagnostics } = await check("specs", { cwd });
    expect(diagnostics.map(({ file, code }) => `${file} ${code}`)).toEqual([
      "specs/alone.ts type-error",
      "specs/endless.ts unbounded-loop",
    ]);
  });
});

test("a retry does not give a call the key of an equal one that a once holds", async () => {
  const keys: string[] = [];
  const on = (run: any) => run.once("pay", ({ idempotencyKey }: any) => keys.push(idempotencyKey) === 2 && boom());
  await graphs.nested.invoke({}, { checkpointer: memoryCheckpointer(), thread: "t", context: { on } });
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 1]);
});

test("a pause leaves no rejection unhandled in a once that is not yet awaited", async () => {
  const on = (run: any) => [run.once("ask", () => run.interrupt("ok?")), run.once("rate", () => 1)][0];
  const result = await graphs.one.invoke({}, { checkpointer: memoryCheckpointer(), thread: "t", context: { on } });
  await sleep(0);
  expect(result.__interrupt__).toHaveLength(1);
});

test("testRun gives each once a key of its own", async () => {
  const run = testRun();
  const keys = await Promise.all(["a", "b"].map((name) => run.once(name, ({ idempotencyKey }) => idempotencyKey)));
  expect(new Set(keys).size).toBe(2);
});

onThreads((open) => {
  test("a key differs for each once, task, visit, call, run and thread", async () => {
    const keys: string[] = [];
    const hook = async (run: any) => {
      for (const name of ["x", "y"]) await run.once(name, ({ idempotencyKey }: any) => keys.push(idempotencyKey));
    };
    const t = open(graphs.everywhere);
    await t.invoke({}, hook);
    await t.invoke({}, hook);
    await open(graphs.everywhere).invoke({}, hook);
    await graphs.everywhere.invoke({}, { context: { on: hook } });
    expect([keys.length, new Set(keys).size]).toEqual([72, 72]);
    for (const key of keys) expect(key).toMatch(/^[0-9a-f]{32}$/);
  });

  test("and is the same when a failed once is tried again, by a retry or by a later call", async () => {
    const tries = new Map<string, number>();
    const pay = ({ idempotencyKey: key }: any) => tries.set(key, (tries.get(key) ?? 0) + 1).get(key) === 1 && boom();
    const hook = (run: any) => run.once("pay", pay);
    const t = open(graphs.everywhere);
    let result = await t.invoke({}, hook).catch(() => {});
    for (let calls = 0; !result && calls < 20; calls++) result = await t.invoke(null, hook).catch(() => {});
    expect([result.log.length, tries.size]).toEqual([7, 9]);
  });

  test("the start of a step that has paused stays in the history, and a branch from it does its work anew", async () => {
    const t = open(graphs.beside);
    const keys: string[] = [];
    const hook = (run: any) =>
      run.node === "a" ? run.once("pay", ({ idempotencyKey }: any) => keys.push(idempotencyKey)) : run.interrupt("ok?");
    await t.invoke({}, hook);
    const [paused, before] = await collect(t.graph.getStateHistory());
    expect([paused.next, before.next, before.interrupts]).toEqual([["b"], ["a", "b"], []]);
    await t.graph.updateState({ log: ["edit"] }, { checkpoint: before.checkpoint });
    await t.invoke(null, hook);
    expect([await t.invoke(resume(true), hook), new Set(keys).size]).toEqual([{ log: ["edit", "a", "b"] }, 2]);
  });

  test("getState says when a thread was saved, whether it is running, and what has ended it", async () => {
    const t = open(graphs.two);
    const [reached, held, start] = [gate(), gate(), Date.now()];
    const call = failure(
      t.invoke(
        {},
        at("b", () => (reached.open(), held.opened)),
      ),
    );
    await reached.opened;
    expect((await collect(t.graph.getStateHistory())).map(({ isRunning }) => isRunning)).toEqual([true, false]);
    held.fail(new Error("boom"));
    await call;
    const { updatedAt, isRunning, error } = await t.graph.getState();
    expect([isRunning, error]).toEqual([false, { code: "node-failed", node: "b", message: '"b" failed: boom' }]);
    expect(updatedAt.getTime()).toBeGreaterThanOrEqual(start);
    await t.invoke(null);
    expect(await t.graph.getState()).not.toHaveProperty("error");
  });
});
