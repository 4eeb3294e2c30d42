// Each `format-N.db` was written by a release, and every later one must open it whole. Never write one again: with
// GRAPHC_RECORD=1, this writes the file of a new format.
import fs from "node:fs";
import path from "node:path";
import { resumeEach } from "graphc";
import { createRunner } from "graphc/runner";
import { sqliteCheckpointer, sqliteStore } from "graphc/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { FORMAT } from "../../runtime/saving/envelope.js";
import { lines, saying } from "../langchain/support.js";
import { buildGraphs, temporaryFolder } from "../support/project.js";
import { KEY, Money, SPECS, VALUES } from "./graphs.js";

const { graphs } = await buildGraphs(SPECS);
const fileOf = (format: number) => path.join(import.meta.dirname, `format-${format}.db`);
const answering = (questions: any[], ...values: string[]) =>
  resumeEach(
    Object.fromEntries(
      questions.filter(({ value }) => values.includes(value)).map(({ id, value }) => [id, `${value}!`]),
    ),
  );

async function open(file: string) {
  const opened = {
    checkpointer: await sqliteCheckpointer(file, { classes: [Money] }),
    sealed: await sqliteCheckpointer(file, { classes: [Money], key: KEY }),
    store: await sqliteStore(file, {
      classes: [Money],
      embed: async (texts) => texts.map((text) => [+text.includes("tea"), 1]),
    }),
  };
  const worked: string[] = [];
  const context = { work: (name: string) => (worked.push(name), name), model: saying("done") };
  const on = (name: keyof typeof SPECS, thread: string) =>
    graphs[name].with({ context, thread, checkpointer: thread === "sealed" ? opened.sealed : opened.checkpointer });
  return { ...opened, worked, on, close: () => Promise.all(Object.values(opened).map((one) => one.close())) };
}

if (process.env.GRAPHC_RECORD && !fs.existsSync(fileOf(FORMAT))) {
  const file = path.join(temporaryFolder(), "new.db");
  const { on, store, checkpointer, close } = await open(file);
  for (const thread of ["finished", "sealed"]) await on("long", thread).invoke({ data: VALUES });
  await on("long", "finished").updateState({ log: ["branch"] }, { checkpoint: "3" });
  const work = (name: string) => (name === "step 2" ? (JSON.parse("broken") as string) : name);
  await on("long", "failed")
    .invoke({}, { context: { work } })
    .catch(() => {});
  await on("wide", "paused").invoke(answering((await on("wide", "paused").invoke({})).__interrupt__, "one"));
  const model = saying([
    ["act", { asks: false }],
    ["act", { asks: true }],
  ]);
  await on("agent", "에이전트 %'").invoke({ messages: "go" }, { context: { model, work: (name: string) => name } });
  await store.put(["users", "ada"], "drink", { text: "tea" });
  await store.put(["users", "ada"], "values", VALUES);
  await on("wide", "paused").invoke(null, { metadata: { user: "ada" } });
  // The lease keeps this run in the queue.
  const { storage } = checkpointer["~parts"];
  await storage.claim("failed", "holder", 60_000);
  const runner = createRunner({ graphs: [graphs.long], checkpointer });
  await runner.graph(graphs.long).start(null, { thread: "failed", user: { id: "ada" } });
  await runner.close();
  await storage.release("failed", "holder");
  await close();
  fs.copyFileSync(file, fileOf(FORMAT));
}

describe.each(Array.from({ length: FORMAT }, (_, index) => index + 1))("a database in format %i", (format) => {
  async function copy() {
    const file = path.join(temporaryFolder(), "copy.db");
    fs.copyFileSync(fileOf(format), file);
    const database = await open(file);
    onTestFinished(() => database.close().then(() => {}));
    return database;
  }

  test("lists its threads, and gives every checkpoint of each branch", async () => {
    const { on, checkpointer } = await copy();
    expect(await checkpointer.listThreads()).toEqual(["failed", "finished", "paused", "sealed", "에이전트 %'"]);
    const history: any[] = [];
    for await (const { values } of on("long", "finished").getStateHistory()) history.push(values);
    expect(history.map(({ n }) => n)).toEqual([2, ...Array.from({ length: 41 }, (_, step) => 40 - step)]);
    expect(history[0].log).toEqual(["step 0", "step 1", "branch"]);
    const parents: number[] = [];
    for await (const { parent } of on("long", "finished").getStateHistory()) parents.push(Number(parent));
    expect(parents).toEqual([3, ...Array.from({ length: 41 }, (_, at) => 40 - at)]);
    expect(history[1]).toStrictEqual({
      n: 40,
      data: VALUES,
      text: `<39${"-".repeat(42)}`,
      log: Array.from({ length: 40 }, (_, n) => `step ${n}`),
    });
    expect((await on("long", "sealed").getState()).values).toStrictEqual(history[1]);
  });

  test("goes on with a failed run", async () => {
    const { on, worked } = await copy();
    expect((await on("long", "failed").getState()).status).toBe("failed");
    expect([(await on("long", "failed").invoke(null)).log.length, worked[0]]).toEqual([40, "step 2"]);
  });

  test("resumes a paused step, and repeats no finished work", async () => {
    const { on, worked } = await copy();
    const { interrupts } = await on("wide", "paused").getState();
    expect(interrupts.map(({ node }: any) => node)).toEqual(["caller/ask", "pay", "sub/ask"]);
    expect(await on("wide", "paused").invoke(answering(interrupts, "two", "inner"))).toEqual({
      log: ["called first,inner inner!", "done", "charge", "one!", "two!", "first", "inner inner!", "item 1", "item 2"],
      n: 103,
      data: null,
      text: "set",
    });
    expect(worked).toEqual([]);
  });

  test("resumes a tool call", async () => {
    const { on, worked } = await copy();
    const agent = on("agent", "에이전트 %'");
    const { messages } = await agent.invoke(answering((await agent.getState()).interrupts, "tool"));
    expect([lines(messages), worked]).toEqual([
      ["human: go", "ai: act, act", "tool: tool", "tool: tool!", "ai: done"],
      [],
    ]);
  });

  test("finds its threads, and each that a key opens", async () => {
    const { checkpointer, sealed, on } = await copy();
    const statuses = async (finder: typeof sealed) =>
      Object.fromEntries((await finder.findThreads()).threads.map(({ id, status }) => [id, status]));
    const expected = { failed: "failed", finished: "pending", paused: "paused", "에이전트 %'": "paused" };
    expect(await statuses(checkpointer)).toEqual({ ...expected, sealed: format === 1 ? "unreadable" : "done" });
    expect(await statuses(sealed)).toEqual({ ...expected, sealed: "done" });
    const found = (await checkpointer.findThreads({ status: "paused" })).threads.find(({ id }) => id === "paused")!;
    expect(found.interrupts).toEqual((await on("wide", "paused").getState()).interrupts);
    expect(found.metadata).toEqual(format === 1 ? {} : { user: "ada" });
  });

  test.skipIf(format === 1)("does the run that is queued in it", async () => {
    const { checkpointer } = await copy();
    const users: unknown[] = [];
    const context = ({ user }: any) => (users.push(user), { work: (name: string) => name });
    const runner = createRunner({ graphs: [graphs.long], checkpointer, context });
    onTestFinished(() => runner.close());
    const { log }: any = await runner.graph(graphs.long).attach({ thread: "failed" });
    expect([log.length, users]).toEqual([40, [{ id: "ada" }]]);
  });

  test("gives the items of its store, also by meaning", async () => {
    const { store } = await copy();
    expect((await store.get(["users", "ada"], "values"))!.value).toStrictEqual(VALUES);
    expect((await store.search(["users"], { query: "tea" }))[0]).toMatchObject({
      key: "drink",
      value: { text: "tea" },
    });
  });
});
