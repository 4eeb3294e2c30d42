import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure, logging, on } from "./support.js";

const {
  graphs: { loop },
} = await buildGraphs({
  loop: `${logging()} export default S.graph({ start: "a", edges: { a: "a", b: "b" },
    nodes: { a: { run: note, limit: { max: 3, else: "b" } }, b: { run: note, limit: { max: 3, else: END } } } });`,
});
const log = async (graph: any, options?: object) => (await graph.invoke({}, options)).log.join("");

test("with presets options and leaves the graph itself alone", async () => {
  expect(await log(loop.with({ limits: { a: 1 } }))).toBe("abbb");
  expect(await log(loop)).toBe("aaabbb");
});

test("limits add up node by node, and the latest wins", async () => {
  const preset = loop.with({ limits: { a: 1 } }).with({ limits: { b: 1 } });
  expect(await log(preset)).toBe("ab");
  expect(await log(preset, { limits: { a: 2 } })).toBe("aab");
});

test("undefined leaves a preset in force", async () => {
  const preset = loop.with({ limits: { a: 1 } });
  expect(await log(preset, { limits: undefined })).toBe("abbb");
  expect(await log(preset, { limits: { a: undefined } })).toBe("abbb");
});

test("a call's context takes the place of the preset one", async () => {
  const seen = new Set();
  const preset = loop.with(on(() => seen.add("preset")));
  await preset.invoke(
    {},
    on(() => seen.add("own")),
  );
  expect([...seen]).toEqual(["own"]);
  await preset.invoke({}, { context: undefined });
  expect([...seen]).toEqual(["own", "preset"]);
});

test.each([
  { recursionLimit: 5 },
  { concurrency: 0 },
  { concurrency: 1.5 },
  { limits: { c: 1 } },
  { limits: { a: -1 } },
  { limits: { a: NaN } },
  { limits: 2 },
  { limits: new Map([["a", 1]]) },
  { signal: new AbortController() },
])("the options %o are refused", async (options) => {
  for (const graph of [loop, loop.with({ limits: { b: 1 } })]) {
    expect((await failure(graph.invoke({}, options))).code).toBe("invalid-input");
  }
});
