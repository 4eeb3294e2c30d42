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
stripTypes(cwd);
const load = async (name: string) => (await importFrom(cwd, `generated/${name}.js`)).default;

test("the modules of release 1 type-check", async () => expect(await tsc(cwd, "7")).toEqual([]));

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
