// Each `modules-N/` holds modules as a release generated them, which between them use all that it exported for generated
// code. They must go on working with every later runtime, so never generate them again.
import fs from "node:fs";
import path from "node:path";
import { memoryCheckpointer, resume } from "graphc";
import { expect, test } from "vitest";
import { importFrom, makeProject, stripTypes } from "../support/project.js";
import { STRICT, tsc } from "../support/tsc.js";

const cwd = makeProject({ "tsconfig.json": JSON.stringify({ compilerOptions: STRICT }) });
fs.cpSync(path.join(import.meta.dirname, "modules-1"), cwd, { recursive: true });
fs.cpSync(path.join(import.meta.dirname, "modules-2"), path.join(cwd, "2"), { recursive: true });
stripTypes(cwd);
const load = async (name: string) => (await importFrom(cwd, `generated/${name}.js`)).default;

test("the modules of each release type-check", async () => expect(await tsc(cwd, "7")).toEqual([]));

test("they run, pause and resume", async () => {
  const graph = (await load("shapes")).with({ checkpointer: memoryCheckpointer(), thread: "t" });
  expect((await graph.invoke({})).__interrupt__).toMatchObject([{ node: "inner/ask", value: "name?" }]);
  expect((await graph.invoke(resume("a"))).__interrupt__).toMatchObject([{ node: "call/ask" }]);
  expect(await graph.invoke(resume("b"))).toEqual({
    items: [1, 2],
    total: 3,
    most: 2,
    seen: { 1: true, 2: true },
    log: ["met", "a", "b"],
  });
});

test("they run on LangChain", async () => {
  const { messages } = await (await load("chat")).invoke({ messages: "hi" });
  expect(messages.map(({ text }: any) => text)).toEqual(["hi", "hello"]);
});

test("those of release 2 keep a failed subgraph's writes, and match an answer by order", async () => {
  const { default: later } = await importFrom(cwd, "2/generated/later.js");
  const graph = later.with({ checkpointer: memoryCheckpointer(), thread: "t" });
  expect((await graph.invoke({})).__interrupt__).toMatchObject([{ node: "ask", value: { text: "name?" } }]);
  expect((await graph.invoke(resume("a"))).__interrupt__).toMatchObject([{ node: "call", value: "sure?" }]);
  const { log, messages } = await graph.invoke(resume("b"));
  expect([log, messages.map(({ text }: any) => text)]).toEqual([["kept", "btrue"], ["a"]]);
});

test("an empty fan-out to a node with no edge ends its branch", async () => {
  const { default: skips } = await importFrom(cwd, "2/generated/skips.js");
  expect(await skips.invoke({ items: [] })).toEqual({ items: [], total: 0 });
  expect(await skips.invoke({ items: [1, 2] })).toEqual({ items: [1, 2], total: 3 });
});

test("they refuse a budget and onUsage, which they cannot serve", async () => {
  for (const options of [{ budget: { calls: 1 } }, { onUsage() {} }]) {
    await expect((await load("chat")).invoke({ messages: "hi" }, options)).rejects.toMatchObject({
      code: "invalid-input",
      message: expect.stringContaining("from an earlier release of graphc, which meters no model calls"),
    });
  }
});
