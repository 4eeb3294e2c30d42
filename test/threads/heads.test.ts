import { AIMessage } from "@langchain/core/messages";
import { memoryCheckpointer, overwrite, type Checkpointer } from "graphc";
import { expect, onTestFinished, test, vi } from "vitest";
import { onBackends } from "../support/backends.js";
import { graphs, historyOf, Money, spoil, text, watchedStorage } from "./heads-support.js";

const NEWEST = Number.MAX_SAFE_INTEGER;
const work = async ({ log }: any) => ({ log: [{ text: text(log.length) }] });
const on = (checkpointer: Checkpointer, thread = "t") => graphs.chat.with({ checkpointer, thread, context: { work } });
const logOf = (length: number) => Array.from({ length }, (_, n) => ({ text: text(n) }));

onBackends((create) => {
  test("a warm call reads one row, and the next after another checkpointer's sees what that has written", async () => {
    const database = await create();
    const [mine, other] = [await database.checkpointer({ cacheBytes: 1e7 }), await database.checkpointer()];
    await on(mine).invoke({ left: 20 });
    const read = vi.spyOn(mine["~parts"].storage, "read");
    expect((await on(mine).invoke({})).log).toEqual(logOf(21));
    expect(read.mock.calls).toEqual([["t", NEWEST, 1]]);
    await on(other).invoke({});
    expect((await on(mine).invoke({})).log).toEqual(logOf(23));
    await other.deleteThread("t");
    expect(await on(mine).getState()).toBeUndefined();
  });
});

test("a thread that is made again with as many rows, at the same moment, is not taken for the old one", async () => {
  const clock = vi.spyOn(Date, "now").mockReturnValue(1e12);
  onTestFinished(() => clock.mockRestore());
  const { open } = watchedStorage();
  const [mine, other] = [open(), open()];
  await on(mine).invoke({ left: 5, last: "old" });
  await other.deleteThread("t");
  await on(other).invoke({ left: 5, last: "new" });
  expect((await on(mine).getState()).values.last).toBe("new");
});

test("a warm call encodes only what it adds, and shares no value with another call", async () => {
  const save = vi.fn(({ cents }: Money) => cents);
  const classes = [{ name: "Money", type: Money, save, load: (cents: number[]) => new Money(...cents) }];
  const graph = on(memoryCheckpointer({ classes }));
  const input = { left: 5, last: new Money(1), notes: { a: new Money(2) }, messages: new AIMessage("hello") };
  const first = await graph.invoke(input);
  save.mockClear();
  spoil([input, first]);
  const second = await graph.invoke({});
  expect(save).not.toHaveBeenCalled();
  spoil(first);
  const expected = { log: logOf(6), last: new Money(1), notes: { a: new Money(2) }, messages: [{ content: "hello" }] };
  expect(second).toMatchObject(expected);
  spoil(second);
  expect((await graph.getState()).values).toMatchObject(expected);
});

test("a slow reader gets the checkpoint that it began to read, however far a call has gone since", async () => {
  const { storage, open } = watchedStorage();
  const graph = on(open());
  await graph.invoke({ left: 5, notes: { n: 0 } });
  let goOn!: () => void;
  const gate = new Promise<void>((resolve) => (goOn = resolve));
  const readers: Promise<any>[] = [];
  const read = storage.read.bind(storage);
  const count = async ({ notes }: any) => {
    await new Promise<void>((resolve) => {
      // Only the reader's first page comes at once.
      storage.read = (thread, upTo, limit) =>
        upTo === NEWEST ? read(thread, upTo, limit).finally(resolve) : gate.then(() => read(thread, upTo, limit));
      readers.push(graph.getState());
    });
    return { notes: { n: notes.n + 1 } };
  };
  await graph.invoke({ left: 5 }, { context: { work: count } });
  goOn();
  const states = await Promise.all(readers);
  expect(states).toHaveLength(5);
  for (const { checkpoint, values } of states) expect(values.notes).toEqual({ n: Number(checkpoint) - 7 });
});

test("past cacheBytes, the thread that was used longest ago goes, and one that is too large displaces none", async () => {
  const { watch, open } = watchedStorage();
  const checkpointer = open({ cacheBytes: 150_000 });
  const isWarm = async (thread: string) => {
    const before = watch.rowsRead;
    await on(checkpointer, thread).getState();
    return watch.rowsRead - before < 10;
  };
  for (const thread of ["a", "b", "c"]) await on(checkpointer, thread).invoke({ left: 10 });
  await on(checkpointer, "large").invoke({ left: 30 });
  expect([await isWarm("large"), await isWarm("c"), await isWarm("b"), await isWarm("a")]).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect([await isWarm("b"), await isWarm("a"), await isWarm("c")]).toEqual([true, true, false]);
});

test.each([-1, NaN, Infinity, "1"])("cacheBytes of %o is refused", (cacheBytes: any) => {
  expect(() => memoryCheckpointer({ cacheBytes })).toThrow("cacheBytes must be a number from 0");
});

test("damage to the newest row shows at once", async () => {
  const { storage, open } = watchedStorage();
  const graph = on(open());
  await graph.invoke({ left: 5 });
  const [row] = await storage.read("t", NEWEST, 1);
  row!.data[20]! ^= 1;
  await expect(graph.invoke({})).rejects.toMatchObject({ code: "storage", checkpoint: "5" });
});

test("damage under a kept head is found within 50 calls, and the head is then saved whole", async () => {
  const { open, put } = watchedStorage();
  const [graph, elsewhere] = [on(open()), on(open({ cacheBytes: 0 }))];
  await graph.invoke({ left: 5 });
  await put("t", [{ seq: 3, data: new Uint8Array(0) }]);
  await expect(elsewhere.getState()).rejects.toMatchObject({ code: "storage", checkpoint: "2" });
  for (let calls = 0; calls < 51; calls++) await graph.invoke({});
  expect((await elsewhere.getState()).values.log).toEqual(logOf(56));
});

test("a warm thread that has shrunk gets a whole document, so that it is quick to load elsewhere", async () => {
  const { watch, open } = watchedStorage();
  const graph = on(open());
  await graph.invoke({ left: 40 });
  await graph.invoke({});
  await graph.invoke({ log: overwrite([]) });
  await graph.invoke({});
  watch.rowsRead = 0;
  expect((await on(open()).getState()).values.log).toEqual(logOf(2));
  expect(watch.rowsRead).toBeLessThan(15);
});

test("the checkpoints of one history share their items, and each has lists and records of its own", async () => {
  const graph = on(memoryCheckpointer());
  await graph.invoke({ left: 150, notes: { a: { n: 1 } }, last: new Map([["k", { n: 2 }]]), messages: "hello" });
  const history = [];
  for await (const { values } of graph.getStateHistory()) {
    history.push({
      log: values.log.splice(0),
      a: values.notes.a,
      k: values.last.get("k"),
      message: values.messages.pop(),
    });
    delete values.notes.a;
    values.last.clear();
  }
  const [newest] = history;
  expect(newest).toMatchObject({ log: logOf(150), a: { n: 1 }, k: { n: 2 }, message: { content: "hello" } });
  expect(history.map(({ log }) => log.length)).toEqual([...Array(151).keys()].reverse());
  const parts = history.flatMap(({ log, a, k, message }) => [...log, a, k, message]);
  expect(new Set(parts).size).toBe(153);

  spoil(newest);
  expect((await historyOf(graph))[0].values.log).toEqual(logOf(150));
  expect((await graph.invoke({})).log).toEqual(logOf(151));
});
