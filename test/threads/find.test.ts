import { createCheckpointer, memoryStorage, resume } from "graphc";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  plain: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: (s) => ({ n: s.n < 0 ? JSON.parse("{") : 1 }) }, edges: { a: END } });`,
  asks: `
    const S = state({ ok: value(false) });
    const inner = S.graph({ start: "ask", nodes: { ask: (_s, run) => ({ ok: run.interrupt<boolean>({ due: new Date(5) }) }) }, edges: { ask: END } });
    export default S.graph({ start: "sub", nodes: { sub: { graph: inner } }, edges: { sub: END } });`,
});

const idsOf = ({ threads }: any) => threads.map(({ id }: any) => id);

onBackends((create, backend) => {
  test.each([undefined, "k".repeat(32)])(
    "threads are found by graph, status and metadata, with the key %s",
    async (key) => {
      const checkpointer = await (await create()).checkpointer({ key });
      const odd = "\0'%\ud800";
      await graphs.plain.invoke(
        {},
        { checkpointer, thread: "done", metadata: { user: "ada", tags: { a: 1, b: [2] } } },
      );
      await graphs.plain
        .invoke({ n: -1 }, { checkpointer, thread: "failed", metadata: { user: "bob" } })
        .catch(() => {});
      const paused = await graphs.asks.invoke({}, { checkpointer, thread: odd, metadata: { user: "ada", [odd]: odd } });
      const find = async (query: object) => idsOf(await checkpointer.findThreads(query));

      expect(await find({})).toEqual([odd, "failed", "done"]);
      expect(await find({ graph: "plain" })).toEqual(["failed", "done"]);
      expect(await find({ status: "failed" })).toEqual(["failed"]);
      expect(await find({ metadata: { user: "ada" } })).toEqual([odd, "done"]);
      expect(await find({ metadata: { tags: { b: [2], a: 1 }, user: "ada" }, graph: "plain", status: "done" })).toEqual(
        ["done"],
      );
      expect(await find({ metadata: { user: "bob" }, status: "paused" })).toEqual([]);
      const { updatedAt } = await graphs.asks.getState({ checkpointer, thread: odd });
      expect(await checkpointer.findThreads({ metadata: { [odd]: odd } })).toEqual({
        threads: [
          {
            id: odd,
            graph: "asks",
            status: "paused",
            metadata: { user: "ada", [odd]: odd },
            updatedAt,
            interrupts: paused.__interrupt__,
          },
        ],
      });

      await graphs.asks.invoke(resume(true), { checkpointer, thread: odd, metadata: { user: "cy" } });
      await graphs.plain.updateState({ n: 1 }, { checkpointer, thread: "done" });
      expect(await find({ metadata: { user: "ada" } })).toEqual(["done"]);
      expect((await checkpointer.findThreads({ status: "done" })).threads).toMatchObject([
        { id: "done" },
        { id: odd, interrupts: [], metadata: { user: "cy", [odd]: odd } },
      ]);
      await graphs.plain.invoke(null, { checkpointer, thread: "done", metadata: { idle: true } });
      await checkpointer.prune("done");
      expect(await find({ metadata: { idle: true } })).toEqual(["done"]);
      await checkpointer.deleteThread("done");
      await graphs.plain.invoke({}, { checkpointer, thread: "done" });
      expect(await find({ metadata: { user: "ada" } })).toEqual([]);
    },
  );

  test("a name keeps a U+FEFF at its start", async () => {
    const checkpointer = await (await create()).checkpointer();
    const [id, metadata] = ["\uFEFFt", { "\uFEFFkey": 1 }];
    await graphs.plain.invoke({}, { checkpointer, thread: id, metadata });
    expect((await checkpointer.findThreads()).threads).toMatchObject([{ id, status: "done", metadata }]);
  });

  test("pages give each thread once, newest first", async () => {
    const checkpointer = await (await create()).checkpointer();
    const ids = Array.from({ length: 12 }, (_, n) => `t${(n * 5) % 12}`);
    for (const thread of ids) await graphs.plain.invoke({}, { checkpointer, thread, metadata: { all: 1 } });
    for (const query of [{}, { metadata: { all: 1 }, status: "done" as const }]) {
      const pages: string[][] = [];
      for (let after: string | undefined, isFirst = true; after !== undefined || isFirst; isFirst = false) {
        const page = await checkpointer.findThreads({ ...query, limit: 4, after });
        pages.push(idsOf(page));
        after = page.next;
      }
      expect([pages.length, pages.flat()]).toEqual([3, ids.toReversed()]);
    }
  });

  test.skipIf(backend === "memory")("a thread under another key is listed as unreadable", async () => {
    const database = await create();
    await graphs.asks.invoke({}, { checkpointer: await database.checkpointer({ key: "k".repeat(32) }), thread: "t" });
    const { threads } = await (await database.checkpointer()).findThreads();
    expect(threads).toMatchObject([{ id: "t", status: "unreadable", interrupts: [] }]);
  });
});

test("bad queries and metadata are refused, and nothing is saved", async () => {
  const checkpointer = createCheckpointer(memoryStorage());
  for (const query of [
    { status: "busy" },
    { limit: 0 },
    { limit: 1001 },
    { after: "x" },
    { stauts: "done" },
    { graph: 1 },
    { metadata: { team: undefined } },
  ])
    await expect(checkpointer.findThreads(query as never)).rejects.toMatchObject({ code: "invalid-input" });
  const loop: any = {};
  loop.loop = loop;
  const many = Object.fromEntries(Array.from({ length: 65 }, (_, n) => [`k${n}`, n]));
  for (const metadata of [[], { at: new Date() }, { n: Number.NaN }, { long: "x".repeat(9000) }, { loop }, many])
    await expect(graphs.plain.invoke({}, { checkpointer, thread: "t", metadata })).rejects.toThrow(/metadata/);
  await expect(graphs.plain.invoke({}, { metadata: {} })).rejects.toThrow(/needs the options thread/);
  expect(await checkpointer.listThreads()).toEqual([]);
});

test("a storage with no index says so", async () => {
  const checkpointer = createCheckpointer({ ...memoryStorage(), index: undefined });
  await graphs.plain.invoke({}, { checkpointer, thread: "t" });
  await expect(checkpointer.findThreads()).rejects.toThrow(/no index/);
  await expect(graphs.plain.invoke({}, { checkpointer, thread: "t", metadata: {} })).rejects.toThrow(/no index/);
});
