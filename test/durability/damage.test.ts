import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { onBackends, type Database } from "../support/backends.js";
import { countdown, folder, graphs, historyOf } from "./graphs.js";
import { DATABASES, failure, script, sql } from "./support.js";

type Read = (thread: string, seq: number) => Promise<Buffer>;

const changed = (bytes: Buffer, at: number, to: number) => Buffer.from(bytes).fill(to, at, at + 1);

/** What takes the place of a row. With nothing, it is deleted. */
const DAMAGE: Record<string, (row: Buffer, seq: number, read: Read) => Buffer | Promise<Buffer> | undefined> = {
  "a flipped bit": (row) => changed(row, 20, row[20]! ^ 1),
  "a truncated row": (row) => row.subarray(0, -1),
  "an empty row": () => Buffer.alloc(0),
  "a row from another thread": (_, seq, read) => read("other", seq),
  "a row from another place in the thread": (_, __, read) => read("t", 2),
  "a row of a newer format": (row) => changed(row, 0, 2),
  "a deleted row": () => undefined,
};

onBackends((create, backend) => {
  /** Two threads of 7 rows each. */
  async function prepare(database: Database, key?: string) {
    const [storage, checkpointer] = [await database.storage(), await database.checkpointer({ key })];
    for (const thread of ["t", "other"]) await graphs.steps.invoke({ left: 6 }, { checkpointer, thread });
    const read: Read = async (thread, seq) => Buffer.from((await storage.read(thread, seq, 1))[0]!.data);
    const put = async (seq: number, data: Buffer | undefined) => {
      if (!data)
        return sql(backend, database.address, `DELETE FROM graphc_checkpoints WHERE thread = 't' AND seq = ${seq}`);
      await storage.claim("t", "test", 60_000);
      await storage.write("t", "test", 60_000, [{ seq, data }]);
      return storage.release("t", "test");
    };
    return { graph: graphs.steps.with({ checkpointer, thread: "t" }), checkpointer, read, put };
  }

  const cases = Object.keys(DAMAGE)
    .flatMap((name) => [
      { name, seq: 7, key: undefined },
      { name, seq: 4, key: undefined },
      { name, seq: 4, key: "k".repeat(32) },
    ])
    .filter(({ name, seq }) => name !== "a deleted row" || seq < 7);
  for (const { name, seq, key } of cases) {
    test(`${name} at ${seq} of 7${key ? ", encrypted," : ""} gives storage and the last readable checkpoint`, async () => {
      const { graph, checkpointer, read, put } = await prepare(await create(), key);
      const sound = await read("t", seq);
      const damaged = await DAMAGE[name]!(sound, seq, read);
      await put(seq, damaged);
      const on = vi.fn();
      const checkpoint = String(seq - 1);
      for (const call of [
        () => graph.getState(),
        () => graph.getState({ checkpoint: String(seq) }),
        () => graph.invoke({}, { context: { on } }),
        () => graph.updateState({}),
        () => historyOf(graph),
        () => checkpointer.prune("t"),
      ]) {
        const error = await failure(call());
        expect(error).toMatchObject({ code: "storage", checkpoint });
        expect(error.message).toMatch(
          new RegExp(`^Checkpoint ${seq} of the thread "t" .* readable checkpoint is ${checkpoint};`),
        );
        if (name.includes("newer")) expect(error.message).toMatch(/format 2 and needs a newer graphc/);
      }
      expect(on).not.toHaveBeenCalled();
      expect(await historyOf(graph, { checkpoint })).toHaveLength(seq - 1);

      await put(seq, sound);
      expect((await graph.getState()).values.log).toEqual(countdown(6));

      await put(seq, damaged);
      expect((await graph.invoke(null, { checkpoint })).log).toEqual(countdown(6));
      await checkpointer.prune("t", { keep: 8 - seq });
      expect(await historyOf(graph)).toHaveLength(8 - seq);
      expect((await graph.getState()).values.log).toEqual(countdown(6));
    });
  }

  test("a row from an earlier thread of the same id is refused", async () => {
    const { graph, checkpointer, read, put } = await prepare(await create());
    const old = await read("t", 4);
    await checkpointer.deleteThread("t");
    await graph.invoke({ left: 9 });
    await put(4, old);
    expect(await failure(graph.getState())).toMatchObject({ code: "storage", checkpoint: "3" });
  });

  test("the history reports a lost row that nothing builds on", async () => {
    const { graph, put } = await prepare(await create());
    await graph.invoke(null, { checkpoint: "3" });
    await put(7, undefined);
    expect((await graph.getState()).values.log).toEqual(countdown(6));
    expect(await failure(historyOf(graph))).toMatchObject({ code: "storage", checkpoint: "6" });
  });
}, DATABASES);

// A fault in the driver can end the process, so a child does the reading.
const reader = script(
  folder,
  "reader",
  `import graph from "./generated/steps.js";
  const outcomes = [];
  for (const file of given.files) {
    let checkpointer;
    try {
      checkpointer = await backend.sqliteCheckpointer(file);
      await checkpointer.listThreads().catch((error) => { if (error.code !== "storage") throw error; });
      outcomes.push((await graph.getState({ checkpointer, thread: "t" }))?.values.log.length ?? "no thread");
    } catch (error) {
      outcomes.push(error.code);
    }
    await checkpointer?.close();
  }
  say(JSON.stringify(outcomes));`,
);

onBackends(
  (create, backend) => {
    test("a row whose bytes have become text gives storage", async () => {
      const { address, checkpointer } = await create();
      await graphs.steps.invoke({}, { checkpointer: await checkpointer(), thread: "t" });
      await sql(backend, address, "UPDATE graphc_checkpoints SET data = CAST(x'01fffe80' AS TEXT) WHERE seq = 2");
      await sql(backend, address, "INSERT INTO graphc_checkpoints VALUES (CAST(x'ff22' AS TEXT), 1, x'00')");
      expect(await reader({ backend, address, files: [address] }).result()).toEqual(["storage"]);
    });

    test("a file that is cut short, or has any one page wiped, gives storage or the right state", async () => {
      const database = await create();
      const { address } = database;
      const checkpointer = await database.checkpointer();
      await graphs.steps.invoke({ left: 300 }, { checkpointer, thread: "t" });
      await checkpointer.close();
      const sound = fs.readFileSync(address);
      const copies = countdown(sound.length / 4096 - 1, 0).flatMap((page) => [
        Buffer.from(sound).fill(0, page * 4096, (page + 1) * 4096),
        sound.subarray(0, page * 4096 + 2000),
      ]);
      const files = copies.map((bytes, at) => (fs.writeFileSync(address + at, bytes), address + at));
      expect(new Set(await reader({ backend, address, files }).result())).toEqual(new Set(["storage", 300]));
    });
  },
  ["sqlite"],
);
