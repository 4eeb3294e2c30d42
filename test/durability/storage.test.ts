import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createCheckpointer, resumeEach, type ThreadStorage } from "graphc";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { countdown, graphs, historyOf } from "./graphs.js";
import { DATABASES, failure, NEWEST, seeded } from "./support.js";

const kilobyte = () => randomBytes(512).toString("hex");

async function rowsReadByLoad(storage: ThreadStorage) {
  let count = 0;
  const read: typeof storage.read = async (...args) => {
    const rows = await storage.read(...args);
    count += rows.length;
    return rows;
  };
  await graphs.steps.getState({ checkpointer: createCheckpointer({ ...storage, read }), thread: "t" });
  return count;
}

const bytesOnDisk = (file: string) =>
  Buffer.concat([file, `${file}-wal`].filter((one) => fs.existsSync(one)).map((one) => fs.readFileSync(one)));

onBackends(
  (create) => {
    test.for([undefined, "k".repeat(32)])(
      "1,000 steps that each add 1 kB take at most 2.5 MB (key: %s)",
      async (key) => {
        const database = await create();
        const checkpointer = await database.checkpointer({ key });
        const on = async () => ({ log: [{ role: "assistant", content: kilobyte() }] });
        const graph = graphs.steps.with({ checkpointer, thread: "t", context: { on } });
        const { log } = await graph.invoke({ left: 1000 });
        const lengths = [];
        for await (const { values } of graph.getStateHistory()) lengths.push(values.log.length);
        expect(lengths).toEqual(countdown(1000, 0));
        expect((await graph.getState()).values.log).toEqual(log);
        await checkpointer.close();
        expect(bytesOnDisk(database.address).length).toBeLessThanOrEqual(2_500_000);
      },
    );

    test("a deleted thread leaves nothing in the file", async () => {
      const database = await create();
      const checkpointer = await database.checkpointer();
      await graphs.steps.invoke({ log: ["private".repeat(5000)] }, { checkpointer, thread: "t" });
      await checkpointer.deleteThread("t");
      await checkpointer.close();
      expect(bytesOnDisk(database.address).includes("private")).toBe(false);
    });
  },
  ["sqlite"],
);

onBackends((create, backend) => {
  test("a load reads a bounded number of rows, after one long call, many short ones, or a branch", async () => {
    const database = await create();
    const storage = await database.storage();
    const on = async () => ({ held: kilobyte() });
    const graph = graphs.steps.with({ checkpointer: await database.checkpointer(), thread: "t", context: { on } });
    await graph.invoke({ left: 300 });
    expect(await rowsReadByLoad(storage)).toBeLessThanOrEqual(50);
    for (let call = 0; call < 60; call++) {
      await graph.invoke({ left: 1 });
      expect(await rowsReadByLoad(storage)).toBeLessThanOrEqual(50);
    }
    await graph.updateState({ held: 0 }, { checkpoint: "3" });
    expect(await rowsReadByLoad(storage)).toBeLessThanOrEqual(50);
  });

  test("any mix of runs, edits, branches and prunes keeps the state of every checkpoint", async () => {
    const checkpointer = await (await create()).checkpointer();
    const graph = graphs.steps.with({ checkpointer, thread: "t" });
    const random = seeded(7);
    await graph.invoke({});
    let expected = (await historyOf(graph)).map(({ values }) => values);
    for (let turn = 0; turn < 60; turn++) {
      const history = await historyOf(graph);
      expect(history.map(({ values }) => values)).toEqual(expected);
      const at = random(2) * random(history.length);
      const [{ checkpoint }, base] = [history[at], expected[at]];
      expect((await graph.getState({ checkpoint })).values).toEqual(base);
      const action = random(5);
      if (action === 0) {
        const keep = 1 + random(15);
        await checkpointer.prune("t", { keep });
        expected = expected.slice(0, keep);
      } else if (action === 1) {
        await graph.updateState({ log: [turn] }, { checkpoint });
        expected.unshift({ ...base, log: [...base.log, turn] });
      } else {
        const held = String(turn).repeat(random(4000));
        await graph.invoke({ left: 2, held }, { checkpoint });
        for (const left of [2, 1, 0]) expected.unshift({ left, held, log: [...base.log, ...countdown(2, left + 1)] });
      }
    }
  });

  test("prune keeps a pause, and the tasks that finished beside it", async () => {
    const checkpointer = await (await create()).checkpointer();
    const graph = graphs.asks.with({ checkpointer, thread: "t" });
    await graph.invoke({ log: ["input"] });
    const paused = await graph.getState();
    await checkpointer.prune("t");
    expect(await historyOf(graph)).toEqual([paused]);
    expect(paused.next).toEqual(["ask"]);
    expect((await failure(graph.getState({ checkpoint: "1" }))).code).toBe("invalid-input");
    expect((await graph.invoke(resumeEach({ [paused.interrupts[0].id]: "yes" }))).log).toEqual([
      "input",
      "yes",
      "other",
    ]);
  });

  test("prune drops nothing when it does not understand its options", async () => {
    const checkpointer = await (await create()).checkpointer();
    const graph = graphs.steps.with({ checkpointer, thread: "t" });
    await graph.invoke({ left: 3 });
    for (const options of [10, null, { last: 10 }, { keep: 0 }, { keep: "10" }])
      expect((await failure(checkpointer.prune("t", options as never))).code).toBe("invalid-input");
    expect(await historyOf(graph)).toHaveLength(4);
  });

  test("deleteThread spares other threads and one in use, and frees the id", async () => {
    const checkpointer = await (await create()).checkpointer();
    const graph = graphs.steps.with({ checkpointer, thread: "t" });
    await graph.invoke({}, { thread: "t2" });
    const on = async () => ({ log: [(await failure(checkpointer.deleteThread("t"))).code] });
    expect((await graph.invoke({}, { context: { on } })).log).toEqual(["thread-busy"]);
    await checkpointer.deleteThread("t");
    expect([await checkpointer.listThreads(), await historyOf(graph)]).toEqual([["t2"], []]);
    expect((await graph.invoke({})).log).toEqual([1]);
  });

  test("encryption leaves no plain text, and a wrong or missing key is refused", async () => {
    const database = await create();
    const [storage, checkpointer] = [await database.storage(), await database.checkpointer({ key: "k".repeat(32) })];
    const graph = graphs.asks.with({ checkpointer, thread: "t" });
    await graph.invoke({ log: ["private input"] });
    await checkpointer.prune("t");
    await graph.invoke(resumeEach({ [(await graph.getState()).interrupts[0].id]: "private answer" }));
    const rows = await storage.read("t", NEWEST, 100);
    const bytes = backend === "sqlite" ? bytesOnDisk(database.address) : Buffer.concat(rows.map(({ data }) => data));
    expect(bytes.toString("latin1")).not.toMatch(/private|"other"/);
    for (const [key, message] of [
      ["w".repeat(32), /another key/],
      [undefined, /no `key` was given/],
    ] as const) {
      const other = await database.checkpointer({ key });
      for (const call of [() => graph.invoke({}, { checkpointer: other }), () => other.prune("t")])
        expect(await failure(call())).toMatchObject({ code: "storage", message: expect.stringMatching(message) });
    }
    expect(await storage.read("t", NEWEST, 100)).toEqual(rows);
  });
});

onBackends((create) => {
  test("what one connection puts in the store, another reads, searches and deletes", async () => {
    const database = await create();
    const [first, second] = [await database.store(), await database.store()];
    for (const name of ["shop", "shop-two", "é대"]) await first.put([name, "a"], name, { name });
    expect(await second.get(["é대", "a"], "é대")).toMatchObject({ value: { name: "é대" } });
    expect(await second.search(["é대"])).toMatchObject([{ namespace: ["é대", "a"], key: "é대" }]);
    await second.delete(["shop-two", "a"], "shop-two");
    expect(await first.listNamespaces()).toEqual([
      ["shop", "a"],
      ["é대", "a"],
    ]);
  });
}, DATABASES);
