import { randomUUID } from "node:crypto";
import { memoryCheckpointer, overwrite, resume } from "graphc";
import { createRunner } from "graphc/runner";
import { describe, expect, onTestFinished, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";
import { eventually, gate } from "./support.js";

const { graphs } = await buildGraphs({
  steps: `
    const S = state({ log: append<string>(), secret: value("") }).context<{ on: (run: any) => unknown; who?: string }>();
    const node = S.node(async (_s, run) => (await run.context.on(run), { log: [run.node], secret: "hidden" }));
    export default S.graph({ output: ["log"], start: "a", nodes: { a: node, b: node }, edges: { a: "b", b: END } });`,
  asks: `
    const S = state({ log: append<string>() });
    export default S.graph({
      start: "first",
      nodes: {
        first: (_s, run) => ({ log: [run.interrupt<string>("first?")] }),
        second: (_s, run) => ({ log: [run.interrupt<string>("second?")] }),
      },
      edges: { first: "second", second: END },
    });`,
});

const untilAborted = ({ signal }: any) => new Promise((resolve) => signal.addEventListener("abort", resolve));

async function all(events: AsyncIterable<any>) {
  const found: any[] = [];
  for await (const event of events) found.push(event);
  return found;
}

const brief = (event: any) =>
  [event.number, event.type, event.node ?? event.state?.().log.join("") ?? event.run?.status ?? event.start].join(" ");

test("a checkpointer with no database is refused", () => {
  expect(() => createRunner({ graphs: [graphs.steps], checkpointer: memoryCheckpointer() })).toThrow(
    /SQLite or PostgreSQL/,
  );
});

onBackends(
  (create) => {
    /** Runners on one new database, as several processes would have. */
    async function cluster(saving: object = {}) {
      const database = await create();
      return async (on: (run: any) => unknown = () => {}, options: any = {}) => {
        const checkpointer = await database.checkpointer({ leaseMs: 600, ...saving });
        const errors: unknown[] = [];
        const runner = createRunner({
          graphs: [graphs.steps, graphs.asks],
          checkpointer,
          context: { on },
          drainMs: 0,
          onError: (error) => errors.push(error),
          ...options,
        });
        onTestFinished(() => runner.close());
        const thread = "t";
        const [steps, asks]: any[] = [graphs.steps, graphs.asks].map((graph) => runner.graph(graph.with({ thread })));
        const state = (graph = graphs.steps) => graph.getState({ thread, checkpointer });
        return { runner, checkpointer, steps, asks, state, errors };
      };
    }

    test("a run is started, followed and attached to from any process", async () => {
      const open = await cluster({ key: "k".repeat(32) });
      const held = gate();
      const here = await open((run) => (run.emit(run.node), run.node === "b" && held));
      const there = await open(() => {}, { maxRuns: 1 });
      const run = await here.steps.start({ log: overwrite([">"]) }, { metadata: { topic: "x" } });
      expect(run).toMatchObject({ thread: "t", graph: "steps", number: 1, status: "queued" });
      const early = [here, there].map(({ steps }) => all(steps.follow()));
      await eventually(async () => expect((await there.state()).next).toEqual(["b"]));
      held.open();
      expect(await there.steps.attach()).toEqual({ log: [">", "a", "b"] });
      const expected = [
        "1 started 1",
        "2 checkpoint >",
        "3 custom a",
        "4 update a",
        "5 checkpoint >a",
        "6 custom b",
        "7 update b",
        "8 checkpoint >ab",
        "9 ended done",
      ];
      for (const events of [...(await Promise.all(early)), await all(there.steps.follow({ run: run.id }))]) {
        expect(events.map(brief)).toEqual(expected);
        expect(JSON.stringify(events.map((event) => [event, event.state?.()]))).not.toContain("hidden");
      }
      const { threads } = await there.checkpointer.findThreads({ metadata: { topic: "x" } });
      expect(threads).toMatchObject([{ id: "t", status: "done" }]);
      expect([here.errors, there.errors]).toEqual([[], []]);
    });

    describe("a second run on a busy thread", () => {
      async function busy(options?: object) {
        const [begun, held] = [gate(), gate()];
        const host = await (await cluster())((run) => (begun.open(), Promise.race([held, untilAborted(run)])), options);
        const first = await host.steps.start({ log: ["1"] });
        await begun;
        return { ...host, first, held };
      }

      test("is refused by default", async () => {
        const { steps } = await busy();
        await expect(steps.start({})).rejects.toMatchObject({ code: "thread-busy" });
      });

      test("waits its turn, up to a limit", async () => {
        const { steps, held } = await busy({ maxQueuedPerThread: 3 });
        const started = await Promise.allSettled(
          [2, 3, 4, 5].map(() => steps.start({ log: ["+"] }, { ifBusy: "queue" })),
        );
        const outcomes = started.map((one: any) => String(one.reason?.code ?? one.value.number));
        expect(outcomes.sort()).toEqual(["2", "3", "limit", "limit"]);
        held.open();
        expect((await steps.attach()).log.join("")).toBe("1ab+ab+ab");
      });

      test("interrupts those before it, and every input is kept", async () => {
        const { steps, held, first } = await busy();
        await steps.start({ log: ["2"] }, { ifBusy: "queue" });
        await steps.start({ log: ["3"] }, { ifBusy: "interrupt" });
        await expect(steps.attach({ run: first.id })).rejects.toMatchObject({ code: "aborted" });
        held.open();
        expect((await steps.attach()).log.join("")).toBe("123ab");
        expect((await steps.listRuns()).map((run: any) => run.status)).toEqual(["done", "cancelled", "cancelled"]);
      });

      test("is cancelled in the queue at once, and leaves nothing", async () => {
        const { steps, held } = await busy();
        const second = await steps.start({ log: ["2"] }, { ifBusy: "queue" });
        await steps.start({ log: ["3"] }, { ifBusy: "queue" });
        expect(await steps.cancel({ run: second.id })).toBe(true);
        expect((await all(steps.follow({ run: second.id }))).map(brief)).toEqual(["1 ended cancelled"]);
        held.open();
        expect((await steps.attach()).log.join("")).toBe("1ab3ab");
        expect(await steps.cancel()).toBe(false);
      });
    });

    test("a run is cancelled from another process, and null goes on with it", async () => {
      const open = await cluster();
      const begun = gate();
      const here = await open((run) => run.node === "b" && (begun.open(), untilAborted(run)));
      await here.steps.start({});
      await begun;
      const there = await open();
      expect(await there.steps.cancel()).toBe(true);
      await expect(there.steps.attach()).rejects.toMatchObject({ code: "aborted" });
      await here.runner.close();
      await there.steps.start(null);
      expect(await there.steps.attach()).toEqual({ log: ["a", "b"] });
    });

    test("an answer is bound to its question when it is queued", async () => {
      const { asks, state } = await (await cluster())();
      await expect(asks.start(resume("x"))).rejects.toMatchObject({ code: "invalid-resume" });
      await asks.start({});
      expect((await asks.attach()).__interrupt__).toMatchObject([{ value: "first?" }]);
      await expect(asks.start({})).rejects.toMatchObject({ code: "thread-paused" });
      const twice = await Promise.all([1, 2].map(() => asks.start(resume("yes"), { ifBusy: "queue" })));
      const ends = await Promise.allSettled(twice.map(({ id }) => asks.attach({ run: id })));
      expect(ends.map((end: any) => String(end.reason?.code ?? "paused")).sort()).toEqual(["invalid-resume", "paused"]);
      expect(await state(graphs.asks)).toMatchObject({ values: { log: ["yes"] }, interrupts: [{ value: "second?" }] });
    });

    test("a failure keeps its error, and so does one of the context", async () => {
      const open = await cluster();
      const first = await open(() => Promise.reject(new RangeError("boom")));
      await first.steps.start({});
      await expect(first.steps.attach()).rejects.toMatchObject({
        code: "node-failed",
        node: "a",
        cause: { name: "RangeError" },
      });
      await first.runner.close();
      const { steps } = await open(undefined, { context: () => JSON.parse("{") });
      await steps.start(null);
      await expect(steps.attach()).rejects.toThrow(/context could not be made/);
    });

    test("closing hands a run back, and another takes it with the same user", async () => {
      const open = await cluster();
      const begun = gate();
      const first = await open((run) => run.node === "b" && (begun.open(), untilAborted(run)));
      const user = { id: "ada", roles: new Set(["x"]) };
      await first.steps.start({ log: [">"] }, { user });
      await begun;
      await first.runner.close();
      await expect(first.steps.start({})).rejects.toThrow(/closed/);
      const [callers, ran]: any[][] = [[], []];
      const context = (caller: unknown) => (callers.push(caller), { on: ({ node }: any) => ran.push(node) });
      const { steps } = await open(undefined, { context });
      expect(await steps.attach()).toEqual({ log: [">", "a", "b"] });
      expect([callers, ran]).toEqual([[{ user, owner: "ada", thread: "t", graph: "steps" }], ["b"]]);
      expect((await steps.listRuns())[0]).toMatchObject({ status: "done", starts: 2 });
    });

    test("closing lets a run finish within drainMs", async () => {
      const [begun, held] = [gate(), gate()];
      const { steps, runner } = await (await cluster())(() => (begun.open(), held), { drainMs: 60_000 });
      await steps.start({});
      await begun;
      const result = all(steps.follow());
      const closing = runner.close();
      held.open();
      await closing;
      expect((await result).at(-1).run).toMatchObject({ status: "done", starts: 1 });
    });

    test("runs past maxRuns wait, and past maxQueued are refused", async () => {
      const held = gate();
      let [now, most] = [0, 0];
      const on = async () => ((most = Math.max(most, ++now)), await held, now--);
      const { steps } = await (await cluster())(on, { maxRuns: 2, maxQueued: 5 });
      const threads = Array.from({ length: 5 }, () => randomUUID());
      for (const thread of threads) await steps.start({}, { thread });
      await eventually(() => expect(now).toBe(2));
      await expect(steps.start({})).rejects.toMatchObject({ code: "limit" });
      held.open();
      for (const thread of threads) expect(await steps.attach({ thread })).toEqual({ log: ["a", "b"] });
      expect(most).toBe(2);
    });

    test("a follower that does not read holds nothing up, and then misses nothing", async () => {
      const on = async (run: any) => {
        for (let n = 0; n < 12; n++) await (run.emit(n), new Promise((resolve) => setTimeout(resolve, 45)));
      };
      const { steps } = await (await cluster())(on);
      await steps.start({});
      const slow = steps.follow();
      await slow.next();
      await steps.attach();
      const rest = await all(slow);
      expect(rest.map(({ number }) => number)).toEqual(rest.map((_, at) => at + 2));
      expect(rest.filter(({ type }) => type === "custom")).toHaveLength(24);
    });

    test("events expire and the record stays, until the thread is deleted", async () => {
      const { steps, checkpointer } = await (await cluster())(undefined, { keepEventsMs: 1 });
      await steps.start({});
      await eventually(async () => expect((await steps.listRuns())[0].isExpired).toBe(true));
      expect((await all(steps.follow())).map(brief)).toEqual(["1 ended done"]);
      expect(await steps.attach()).toEqual({ log: ["a", "b"] });
      await checkpointer.deleteThread("t");
      expect([await steps.listRuns(), (await checkpointer.findThreads()).threads]).toEqual([[], []]);
    });

    test("a run waits while a plain call holds its thread", async () => {
      const [begun, held] = [gate(), gate()];
      const { steps, checkpointer } = await (await cluster())();
      const plain = graphs.steps.invoke({}, { thread: "t", checkpointer, context: { on: () => (begun.open(), held) } });
      await begun;
      await steps.start({ log: ["+"] });
      held.open();
      await plain;
      expect((await steps.attach()).log.join("")).toBe("ab+ab");
    });

    test("bad input and options are refused before anything is saved", async () => {
      const { steps, asks, checkpointer, runner } = await (await cluster())();
      await expect(steps.start({ nope: 1 })).rejects.toThrow(/"nope"/);
      await expect(steps.start({}, { context: {} })).rejects.toThrow(/no option "context"/);
      await expect(steps.start({}, { pauseBefore: ["z"] })).rejects.toThrow(/"z"/);
      expect(() => runner.graph(graphs.steps.with({ context: {} }))).toThrow(/context is not saved/);
      expect((await checkpointer.findThreads()).threads).toEqual([]);
      await steps.start({}, { pauseBefore: ["b"] });
      expect(await steps.attach()).toEqual({ log: ["a"], __interrupt__: [] });
      await expect(asks.start({}, { discard: true })).rejects.toMatchObject({ code: "thread-mismatch" });
    });
  },
  ["sqlite", "postgres"],
);
