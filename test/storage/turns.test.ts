// A loop of awaits on a storage must leave timers their turn. Each loop is bounded, so a storage that starves them fails.
import { memoryStore, type Store } from "graphc";
import { expect, onTestFinished, test, vi } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  busy: `export default state({ ended: value("") }).context<{ work: (signal: AbortSignal) => Promise<string> }>().graph({
    start: "work", nodes: { work: async (_, run) => ({ ended: await run.context.work(run.signal) }) }, edges: { work: END } });`,
  hasty: `export default state({ ended: value("") }).context<{ work: (signal: AbortSignal) => Promise<string> }>().graph({
    start: "work", edges: { work: END },
    nodes: { work: { timeout: 20, run: async (_, run) => ({ ended: await run.context.work(run.signal) }) } } });`,
});

async function repeat(call: () => Promise<unknown>, isOver: () => boolean) {
  for (let calls = 0; calls < 30_000; calls++) {
    if (isOver()) return "stopped";
    await call();
  }
  return "starved";
}

function untilTimer(call: () => Promise<unknown>) {
  const signal = AbortSignal.timeout(1);
  return repeat(call, () => signal.aborted);
}

const STORE_CALLS: Record<string, (store: Store) => Promise<unknown>> = {
  put: (store) => store.put(["a"], "k", 1),
  get: (store) => store.get(["a"], "k"),
  delete: (store) => store.delete(["a"], "k"),
  search: (store) => store.search(["a"]),
  listNamespaces: (store) => store.listNamespaces(),
};

onBackends((create) => {
  test.each(Object.keys(STORE_CALLS))("a timer fires during loops of %s", async (name) => {
    const store = await (await create()).store();
    const loops = [1, 2, 3].map(() => untilTimer(() => STORE_CALLS[name]!(store)));
    expect(await Promise.all(loops)).toEqual(["stopped", "stopped", "stopped"]);
  });

  test("a timer fires while a checkpointer is polled, even by calls that fail", async () => {
    const database = await create();
    const checkpointer = await database.checkpointer();
    const graph = graphs.busy.with({ checkpointer, thread: "t", context: { work: async () => "" } });
    await graph.invoke({});
    await (await database.storage()).claim("t", "rival", 600_000);
    for (const call of [
      () => checkpointer.listThreads(),
      () => graph.getState(),
      () => graph.invoke({}).catch(() => {}),
    ])
      expect(await untilTimer(call)).toBe("stopped");
  });

  test("a node that loops over put meets its timeout", async () => {
    const store = await (await create()).store();
    let loop: Promise<string> | undefined;
    const work = (signal: AbortSignal) =>
      (loop = repeat(
        () => store.put([], "k", 1),
        () => signal.aborted,
      ));
    await expect(graphs.hasty.invoke({}, { context: { work } })).rejects.toMatchObject({
      cause: { name: "TimeoutError" },
    });
    expect(await loop).toBe("stopped");
  });

  test("a node that loops over put has its lease renewed", async () => {
    const database = await create();
    const [store, checkpointer] = [await database.store(), await database.checkpointer({ leaseMs: 30 })];
    const write = vi.spyOn(checkpointer["~parts"].storage, "write");
    const work = () => {
      write.mockClear();
      return repeat(
        () => store.put([], "k", 1),
        () => write.mock.settledResults.some(({ value }) => value === true),
      );
    };
    expect(await graphs.busy.invoke({}, { checkpointer, thread: "t", context: { work } })).toEqual({
      ended: "stopped",
    });
  });
});

test("the memory store answers when a user's test has faked the timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const store = memoryStore();
  for (const n of [1, 2]) {
    vi.advanceTimersByTime(1000);
    await store.put([], "k", n);
  }
  expect((await store.get([], "k"))!.value).toBe(2);
});
