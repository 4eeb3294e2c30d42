import { stampRetryable } from "@langchain/core/errors";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure, gate, logging, never, on } from "./support.js";

const S = logging();
const lone = (options: string, more = "", edges = "") =>
  `${S} export default S.graph({ start: "a", nodes: { a: { run: note, ${options} }, ${more} }, edges: { a: END, ${edges} } });`;
const { graphs } = await buildGraphs({
  retry: lone(`limit: 1, retry: { attempts: 3, delay: 100, when: (error) => error !== "fatal" }`),
  timed: lone(`timeout: 1000, retry: { attempts: 3, delay: 0 }`),
  rescued: lone(
    `retry: { attempts: 2, delay: 0 }, onError: (_, run) => run.error === "quit" ? END : "b"`,
    "b: note, c: note",
    `b: "c", c: END`,
  ),
  fan: `${S} export default S.graph({ start: () => [1, 2, 3].map((n) => send("w", n)), edges: { w: "next", next: END, mend: END },
    nodes: { w: { each: item, onError: "mend" }, next: note, mend: (_, run) => ({ log: ["mend " + String(run.error)] }) } });`,
  child: `${S} export default S.graph({ start: "x", nodes: { x: note, y: note }, edges: { x: "y", y: END } });`,
  outer: `import child from "./child.js"; ${S} export default S.graph({ start: "sub", edges: { sub: END, b: END },
    nodes: { sub: { graph: child, timeout: 1000, retry: { attempts: 2, delay: 0 }, onError: "b" }, b: note } });`,
});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  const left = vi.getTimerCount();
  vi.useRealTimers();
  vi.restoreAllMocks();
  expect(left).toBe(0);
});
const timed = async <T>(call: Promise<T>) => (await Promise.all([call, vi.runAllTimersAsync()]))[0];

test.each([
  [0, [0, 100, 300]],
  [0.8, [0, 120, 360]],
])("with jitter %d, attempts of one visit start at %o", async (random, times) => {
  vi.spyOn(Math, "random").mockReturnValue(random);
  const start = Date.now();
  const seen: number[][] = [];
  const result = await timed(
    graphs.retry.invoke(
      {},
      on((run) => seen.push([Date.now() - start, run.visit]) < 3 && Promise.reject("again")),
    ),
  );
  expect([result, seen]).toEqual([{ log: ["a"] }, times.map((time) => [time, 1])]);
});

test("the last failure is the cause, and when can refuse a retry", async () => {
  let tries = 0;
  expect(
    await timed(
      failure(
        graphs.retry.invoke(
          {},
          on(() => Promise.reject(++tries)),
        ),
      ),
    ),
  ).toMatchObject({ code: "node-failed", node: "a", cause: 3 });
  await timed(
    failure(
      graphs.retry.invoke(
        {},
        on(() => (tries++, Promise.reject("fatal"))),
      ),
    ),
  );
  expect(tries).toBe(4);
});

test("a timeout is for one attempt, and aborts that attempt's signal", async () => {
  const signals: AbortSignal[] = [];
  await timed(
    graphs.timed.invoke(
      {},
      on((run) => signals.push(run.signal) < 3 && never()),
    ),
  );
  expect(signals.map(({ reason }) => reason?.name)).toEqual(["TimeoutError", "TimeoutError", undefined]);
  expect(await timed(failure(graphs.timed.invoke({}, on(never))))).toMatchObject({
    code: "node-failed",
    cause: { name: "TimeoutError" },
  });
});

test.each([
  ["retry", () => Promise.reject("again")],
  ["timed", never],
] as const)("an abort clears the timer of %s, and is not retried", async (name, body) => {
  const controller = new AbortController();
  const hook = vi.fn(body);
  const call = failure(graphs[name].invoke({}, on(hook, { signal: controller.signal })));
  await vi.advanceTimersByTimeAsync(1);
  expect(vi.getTimerCount()).toBe(1);
  controller.abort();
  expect([(await call).code, hook.mock.calls.length]).toEqual(["aborted", 1]);
});

test("onError is taken after the last attempt, and run.error reaches one node", async () => {
  const seen: unknown[] = [];
  const result = await timed(
    graphs.rescued.invoke(
      {},
      on((run) => (seen.push([run.node, run.error]), run.node === "a" && Promise.reject("boom"))),
    ),
  );
  expect([result, seen]).toEqual([
    { log: ["b", "c"] },
    [
      ["a", undefined],
      ["a", undefined],
      ["b", "boom"],
      ["c", undefined],
    ],
  ]);
  expect(
    await timed(
      graphs.rescued.invoke(
        {},
        on(() => Promise.reject("quit")),
      ),
    ),
  ).toEqual({ log: [] });
});

test("in a fan-out the others keep their writes, and onError gets the first failure in send order", async () => {
  const third = gate();
  const hook = (_: unknown, n: number) =>
    n === 3 ? (third.open(), Promise.reject(3)) : n === 2 && third.opened.then(() => Promise.reject(2));
  expect((await graphs.fan.invoke({}, on(hook))).log).toEqual(["w1", "mend 2", "next"]);
  expect(
    (
      await graphs.fan.invoke(
        {},
        on((_, n) => n && Promise.reject(n)),
      )
    ).log,
  ).toEqual(["mend 1"]);
});

test("a retried subgraph starts fresh, and the writes of its failed attempt are dropped", async () => {
  let tries = 0;
  expect(
    await timed(
      graphs.outer.invoke(
        {},
        on((run) => run.node === "y" && ++tries === 1 && Promise.reject("boom")),
      ),
    ),
  ).toEqual({ log: ["x", "y"] });
});

test("a subgraph that times out stops", async () => {
  const late = gate();
  const seen: string[] = [];
  expect(
    await timed(
      graphs.outer.invoke(
        {},
        on((run) => (seen.push(run.node), run.node === "x" && late.opened)),
      ),
    ),
  ).toEqual({ log: ["b"] });
  late.open();
  await vi.runAllTimersAsync();
  expect(seen).toEqual(["x", "x", "b"]);
});

/** When each attempt starts, at a node that always fails with this error. */
async function startsOf(name: "retry" | "timed", error: unknown) {
  vi.spyOn(Math, "random").mockReturnValue(0);
  vi.setSystemTime(0);
  const starts: number[] = [];
  const hook = () => (starts.push(Date.now()), Promise.reject(error));
  expect((await timed(failure(graphs[name].invoke({}, on(hook))))).cause).toBe(error);
  return starts;
}
const refused = () => stampRetryable(new Error("401"), false);

test("an error that is marked as final is not repeated, unless when says so", async () => {
  expect(await startsOf("timed", refused())).toHaveLength(1);
  expect(await startsOf("timed", new Error("wrapped", { cause: refused() }))).toHaveLength(1);
  expect(await startsOf("timed", stampRetryable(new Error("wrapped", { cause: refused() }), true))).toHaveLength(3);
  expect(await startsOf("retry", refused())).toHaveLength(3);
});

test("nor is a subgraph that has failed with one", async () => {
  const seen: string[] = [];
  const hook = on((run) => (seen.push(run.node), run.node === "x" && Promise.reject(refused())));
  await timed(graphs.outer.invoke({}, hook));
  expect(seen).toEqual(["x", "b"]);
});

test("a request that the node itself has aborted is tried again, as is an error that is its own cause", async () => {
  const looped = new Error("looped");
  looped.cause = looped;
  expect(await startsOf("timed", Object.assign(refused(), { name: "AbortError" }))).toHaveLength(3);
  expect(await startsOf("timed", looped)).toHaveLength(3);
});

test.each([
  [{ retryAfterMs: 120_000 }, [0, 120_000, 240_000]],
  [{ headers: new Headers({ "retry-after": "2" }) }, [0, 2000, 4000]],
  [{ cause: { response: { headers: { "retry-after": new Date(5000).toUTCString() } } } }, [0, 5000, 5200]],
  [{ retryAfterMs: 150 }, [0, 150, 350]],
  [{ headers: { "retry-after": "soon" } }, [0, 100, 300]],
  [{ headers: { "retry-after": "-1" } }, [0, 100, 300]],
])("after %o, attempts start at %o", async (error, starts) => {
  expect(await startsOf("retry", error)).toEqual(starts);
});

test("a wait of over five minutes ends the attempts, and is cut to that if when asks for another", async () => {
  expect(await startsOf("timed", { retryAfterMs: 300_000 })).toEqual([0, 300_000, 600_000]);
  expect(await startsOf("timed", { retryAfterMs: 300_001 })).toEqual([0]);
  expect(await startsOf("retry", { retryAfterMs: 3_600_000 })).toEqual([0, 300_000, 600_000]);
});
