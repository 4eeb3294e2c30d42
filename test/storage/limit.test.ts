import { memoryCheckpointer, memoryStore, resume } from "graphc";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  inner: `export default state({ held: value<unknown>(null) }).graph({ input: ["held"], start: "idle",
    nodes: { idle: () => {} }, edges: { idle: END } });`,
  holder: `import inner from "./inner.js";
    export default state({ held: value<unknown>(null), log: append<unknown>() }).context<{ use: string; given: unknown }>().graph({
      input: ["held"], start: "use", edges: { use: END }, nodes: { use: async (_, run) => {
        const { use, given } = run.context;
        if (use === "question") run.interrupt(given);
        if (use === "answer") run.interrupt("well?");
        if (use === "once") await run.once("key", () => given);
        if (use === "call") await run.call(inner, { held: given });
        if (use === "throw") throw given;
        return use === "append" ? { log: [given] } : { held: use === "write" ? given : 1 };
      } } });`,
});

function doubled(times: number, twice: (part: unknown) => unknown = (part) => [part, part], start: unknown = 0) {
  return Array.from({ length: times }).reduce((part) => twice(part), start);
}

const tooLarge = (where: string) => ({
  code: "unsaveable",
  message: expect.stringMatching(new RegExp(`${where} cannot be saved: it (holds|takes) more than`)),
});
const holder = (use: string, given?: unknown) =>
  graphs.holder.with({ checkpointer: memoryCheckpointer(), thread: "t", context: { use, given } });

class Pair {
  left: unknown;
  right: unknown;
}

test.each<[string, () => unknown]>([
  ["lists", () => doubled(30)],
  ["objects", () => doubled(60, (part) => ({ left: part, right: part }))],
  ["maps", () => doubled(30, (part) => new Map([[part, part]]))],
  ["instances", () => doubled(30, (part) => Object.assign(new Pair(), { left: part, right: part }))],
  ["parts at two depths", () => doubled(100, (part) => [part, [part]])],
  ["one text", () => Array(1000).fill("x".repeat(1e6))],
  ["one key", () => Array(1000).fill({ ["x".repeat(1e6)]: 1 })],
  ["one buffer", () => Array(1000).fill(new Uint8Array(1e6))],
  ["a large buffer", () => new ArrayBuffer(300e6)],
])("an item that is too large through %s is refused", async (_, make) => {
  const store = memoryStore({ classes: [Pair] });
  await expect(store.put([], "k", make())).rejects.toMatchObject(tooLarge("^value"));
  expect(await store.get([], "k")).toBeUndefined();
});

test("a refusal reads about what the value holds in memory", async () => {
  let reads = 0;
  const leaf = {
    get count() {
      return reads++;
    },
  };
  await expect(memoryStore().put([], "k", doubled(30, undefined, leaf))).rejects.toMatchObject(tooLarge("value"));
  expect(reads).toBeLessThan(1000);
});

test.each([
  ["write", "held"],
  ["append", String.raw`log(\[0\])?`],
  ["question", "the question"],
  ["once", String.raw`once\("key"\)`],
  ["call", "run.call"],
])("a node's %s is refused, and the thread can go on", async (use, where) => {
  const graph = holder(use, doubled(30));
  await expect(graph.invoke({})).rejects.toMatchObject(tooLarge(where));
  expect(await graph.invoke(null, { context: { use: "write", given: 2 } })).toMatchObject({ held: 2 });
});

test("an input, an edit, an answer and a filter are refused", async () => {
  const [graph, held] = [holder("answer"), doubled(30)];
  await expect(graph.invoke({ held })).rejects.toMatchObject(tooLarge("held"));
  await graph.invoke({});
  await expect(graph.updateState({ held })).rejects.toMatchObject(tooLarge("held"));
  await expect(graph.invoke(resume(held))).rejects.toMatchObject(tooLarge("The answer"));
  expect(await graph.invoke(resume(1))).toMatchObject({ held: 1 });
  await expect(memoryStore().search([], { filter: { held } })).rejects.toMatchObject(tooLarge("filter"));
});

test("a node that throws such a value has failed like any other", async () => {
  const error = await holder("throw", { held: doubled(30) })
    .invoke({})
    .catch(({ code }: { code: string }) => code);
  expect(error).toBe("node-failed");
});

test("large values are saved, and a repeat comes back as a copy", async () => {
  const store = memoryStore();
  const shared = { text: "x".repeat(10_000) };
  const rows = Array.from({ length: 300_000 }, (_, id) => ({ id, tags: ["a"] }));
  await store.put([], "k", { rows, text: "x".repeat(30e6), twice: [shared, shared] });
  const { value } = (await store.get<any>([], "k"))!;
  expect([value.rows.at(-1), value.text.length, value.twice]).toEqual([rows.at(-1), 30e6, [shared, shared]]);
  expect(value.twice[0]).not.toBe(value.twice[1]);
});

test("a repeat that is further down is still held to the limit on depth", async () => {
  const deep = doubled(400, (part) => [part], "x".repeat(10_000));
  await expect(memoryStore().put([], "k", [deep, doubled(200, (part) => [part], deep)])).rejects.toThrow("500 deep");
});

test("a list is refused when it would grow past the limit, and its thread goes on", async () => {
  const checkpointer = memoryCheckpointer();
  const item = "x".repeat(1_000_000);
  const graph = graphs.holder.with({ checkpointer, thread: "t" });
  await graph.invoke({}, { context: { use: "append", given: item } });
  const growing = graph.invoke({}, { context: { use: "append", given: Array.from({ length: 249 }, () => item) } });
  await expect(growing).rejects.toMatchObject(tooLarge("state.log"));
  expect((await graph.invoke({}, { context: { use: "append", given: "more" } })).log).toHaveLength(2);
});
