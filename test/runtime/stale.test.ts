import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildGraphs, importFrom, writeFiles } from "../support/project.js";
import { collect, failure } from "./support.js";

const { folder } = await buildGraphs({
  base: `export default state({ n: sum(), text: value("") }).graph({
    input: ["n"], output: ["n", "text"], start: "a",
    nodes: { a: () => ({ n: 1 }), b: { run: () => {}, limit: 2, retry: { attempts: 2 }, timeout: 9000 }, c: () => goto(END) },
    edges: { a: "b", b: (s) => s.n > 0 ? "c" : END },
  });`,
});
let copies = 0;

/** The module as it was built, over a spec that has been edited since. */
async function edited(from: string, to: string) {
  const read = (file: string) => fs.readFileSync(path.join(folder, file), "utf8");
  const name = `copy${copies++}.js`;
  expect(read("specs/base.js")).toContain(from);
  writeFiles(folder, {
    [`specs/${name}`]: read("specs/base.js").replace(from, to),
    [`generated/${name}`]: read("generated/base.js").replace('from "../specs/base.js"', `from "../specs/${name}"`),
  });
  return (await importFrom(folder, `generated/${name}`)).default;
}

test.each([
  ["n: sum()", "n: value(0)"],
  ["n: sum()", "n: sum(), more: sum()"],
  ['input: ["n"]', "input: []"],
  ['output: ["n", "text"]', 'output: ["n"]'],
  ['start: "a"', 'start: "b"'],
  ['a: "b"', 'a: "c"'],
  ['a: "b"', 'a: () => "b"'],
  ['a: "b"', 'a: "b", c: "a"'],
  ["c: ()", "d: ()"],
  ["limit: 2", "limit: 3"],
  ["limit: 2", "limit: 2, join: true"],
  ["limit: 2", 'limit: 2, onError: "c"'],
  ["retry: { attempts: 2 },", ""],
  [", timeout: 9e3", ""],
])("changing %s to %s makes the module stale", async (from, to) => {
  const graph = await edited(from, to);
  expect((await failure(graph.invoke({}))).code).toBe("stale");
  expect((await failure(collect(graph.stream({})))).code).toBe("stale");
});

test("a changed body keeps a write that the build did not see", async () => {
  expect(await (await edited("{ n: 1 }", '{ n: 2, text: "new" }')).invoke({})).toEqual({ n: 2, text: "new" });
});

test.each([
  ["{ n: 1 }", 'goto("c")'],
  ['? "c"', '? "a"'],
  ["goto(END)", "({})"],
  ["goto(END)", 'goto("a")'],
])("changing %s to %s is a refused route, and never a dropped one", async (from, to) =>
  expect((await failure((await edited(from, to)).invoke({}))).code).toBe("invalid-route"),
);

test("a node that has come to pause since the build fails the call, even if it catches the error", async () => {
  const graph = await edited(
    "a: () => ({ n: 1 })",
    "a: (s, run) => { try { run.interrupt(); } catch {} return { n: 1 }; }",
  );
  expect(await failure(graph.invoke({}))).toMatchObject({ code: "stale", node: "a" });
});
