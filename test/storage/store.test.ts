import { memoryCheckpointer, memoryStore } from "graphc";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  inner: `export default state({ name: value<string>() }).graph({ input: ["name"], start: "note",
    nodes: { note: async (s, run) => { await run.store.put(["people"], s.name, { thread: run.thread }); } }, edges: { note: END } });`,
  outer: `import inner from "./inner.js";
    export default state({ name: value<string>(), met: value("") }).graph({ input: ["name"],
      start: async (s, run) => ((await run.store.get(["people"], s.name)) ? "recall" : "learn"),
      nodes: { learn: { graph: inner }, recall: async (s, run) => ({ met: (await run.store.get<{ thread: string }>(["people"], s.name))!.value.thread }) },
      edges: { learn: END, recall: END } });`,
});

/** Counts the pairs of letters in a text. */
const embed = (texts: string[]) =>
  texts.map((text) => {
    const vector = new Float32Array(509);
    for (let at = 1; at < text.length; at++) vector[(text.charCodeAt(at - 1) * 31 + text.charCodeAt(at)) % 509]!++;
    return vector;
  });
const keys = async (found: Promise<{ key: string }[]>) => (await found).map(({ key }) => key);
/** In the order that every back end gives. */
const ODD = [
  "",
  " ",
  "%",
  "'; DROP TABLE graphc_items; --",
  "1",
  "1.0",
  "A",
  '"',
  "\\",
  "\0",
  "\u001f",
  "\ud800",
  "\udc00",
  "_",
  "__proto__",
  "a",
  "한글",
  "\uffff",
  "😀",
];

onBackends((create, backend) => {
  test("puts, replaces and deletes copies", async () => {
    const store = await (await create()).store();
    const value = { tags: new Set([1n]) };
    const putting = store.put(["a"], "k", value);
    value.tags.clear();
    await putting;
    const first = (await store.get<typeof value>(["a"], "k"))!;
    first.value.tags.clear();
    expect((await store.get(["a"], "k"))!.value).toEqual({ tags: new Set([1n]) });
    await store.put(["a"], "k", undefined);
    expect(await store.get(["a"], "k")).toMatchObject({ value: undefined, createdAt: first.createdAt });
    await store.delete(["a"], "k");
    await store.delete(["a"], "k");
    expect([await store.get(["a"], "k"), await store.listNamespaces()]).toEqual([undefined, []]);
  });

  test("a prefix is made of whole parts", async () => {
    const store = await (await create()).store();
    const all = [[], [""], ["shop"], ["shop", ""], ["shop", "a"], ["shop "], ["shop-two"], ["shop\u001fa"]];
    for (const namespace of all.toReversed()) await store.put(namespace, "", 1);
    expect(await store.listNamespaces()).toEqual(all);
    expect(await store.listNamespaces(["shop"])).toEqual(all.slice(2, 5));
    expect((await store.search(["shop"])).map(({ namespace }) => namespace)).toEqual(all.slice(2, 5));
    expect(await store.search([])).toHaveLength(all.length);
  });

  test("any text is only text, and comes in one order", async () => {
    const store = await (await create()).store();
    for (const text of ODD.toReversed()) {
      await store.put(["in", text], text, { [text]: text });
      await store.put(["keys"], text, 1);
    }
    expect(await store.listNamespaces(["in"])).toEqual(ODD.map((text) => ["in", text]));
    expect(await keys(store.search(["keys"], { limit: Infinity }))).toEqual(ODD);
    for (const text of ODD) {
      expect(await keys(store.search(["in", text]))).toEqual([text]);
      expect(await keys(store.search(["in"], { filter: { [text]: text } }))).toEqual([text]);
    }
  });

  test("filters", async () => {
    const store = await (await create()).store();
    const values = { a: -0, b: 2, c: 3n, d: "2", e: null, f: new Date(5), g: { $: 1, y: new Set([1, 2]) } };
    for (const [key, n] of Object.entries(values)) await store.put([], key, { n });
    for (const [n, found] of [
      [0, "a"],
      [null, "e"],
      [{ $gt: 0 }, "bc"],
      [{ $gte: 0, $lt: 3 }, "ab"],
      [{ $lte: "2" }, "d"],
      [{ $gt: new Date(1) }, "f"],
      [{ $ne: 2 }, "acdefg"],
      [{ $in: [2, "2"] }, "bd"],
      [{ $nin: [2, null] }, "acdfg"],
      [{ $eq: { y: new Set([2, 1]), $: 1 } }, "g"],
    ])
      expect((await keys(store.search([], { filter: { n } }))).join("")).toBe(found);
  });

  test("$or and $and join filters", async () => {
    const store = await (await create()).store();
    const values = { a: { n: 1, x: true }, b: { n: 2 }, c: { n: 3, x: true }, d: { $ref: "r", $or: 1 }, e: 5 };
    for (const [key, value] of Object.entries(values)) await store.put([], key, value);
    for (const [filter, found] of [
      [{ $or: [{ n: 1 }, { n: { $gt: 2 } }] }, "ac"],
      [{ $and: [{ n: { $gt: 1 } }, { x: true }] }, "c"],
      [{ $or: [{ n: 1 }, { n: 2 }], x: true }, "a"],
      [{ $or: [{ $and: [{ x: true }, { $or: [{ n: 3 }] }] }, { n: 2 }] }, "bc"],
      [{ $or: [{ n: 1, x: false }, { n: 2 }], $and: [{}] }, "b"],
      [{ $or: [] }, ""],
      [{ $and: [] }, "abcde"],
      [{ $ref: { $eq: "r" } }, "d"],
    ] as const)
      expect((await keys(store.search([], { filter }))).join("")).toBe(found);
  });

  test("a filter that cannot be understood is refused, even with nothing to search", async () => {
    const store = await (await create()).store();
    const circle = { $and: [] as unknown[] };
    circle.$and.push(circle);
    const doubled = Array.from({ length: 30 }).reduce((part) => ({ $or: [part, part] }), { n: 1 });
    for (const [words, filter] of [
      ['no operator "$nor"', { $nor: [{ n: 1 }] }],
      ['no operator "$not"', { $not: { $eq: 1 } }],
      ['no operator "$gt"', { $or: [{}, { $gt: 1 }] }],
      ['write { "$ref": { $eq: value } }', { $ref: "r" }],
      ["takes a list of filters", { $or: { n: 1 } }],
      ["must be a plain object", { $and: [undefined] }],
      ["cannot stand under a key", { n: { $or: [1, 2] } }],
      ["nested 100 deep", circle],
      ["may hold 100000 others", doubled],
    ] as [string, any][])
      await expect(store.search([], { filter })).rejects.toMatchObject({
        code: "invalid-input",
        message: expect.stringContaining(words),
      });
  });

  test("pages through more rows than are read at once", async () => {
    const store = await (await create()).store();
    const names = Array.from({ length: 530 }, (_, at) => String(1000 + at));
    await Promise.all(names.map((name, at) => store.put(["p", at < 300 ? "a" : "b"], name, { odd: at % 2 })));
    expect(await keys(store.search(["p"], { limit: Infinity }))).toEqual(names);
    expect(await keys(store.search(["p"], { offset: 250 }))).toEqual(names.slice(250, 260));
    expect(await keys(store.search(["p"], { filter: { odd: 1 }, offset: 263 }))).toEqual(["1527", "1529"]);
    expect(await store.search(["p"], { limit: 0 })).toEqual([]);
  });

  test("searches by meaning", async () => {
    const store = await (await create()).store({ embed });
    await store.put(["m"], "bike", { text: "rides a bicycle", own: true });
    await store.put(["m"], "number", 7);
    await store.put(["m"], "pizza", new Map([["likes", "pizza with cheese"]]));
    expect(await keys(store.search(["m"], { query: "cheese pizza", limit: 1 }))).toEqual(["pizza"]);
    expect(await keys(store.search(["m"], { query: "cheese pizza", filter: { own: true } }))).toEqual(["bike"]);
    expect((await store.search(["m"], { query: "rides a bicycle" }))[0]!.score).toBeCloseTo(1);
  });

  test.skipIf(backend === "memory")("an encrypted item needs its key, and can be embedded later", async () => {
    const [database, key] = [await create(), "k".repeat(32)];
    await (await database.store({ key })).put(["a"], "k", "secret");
    expect(await (await database.store({ key, embed })).search([], { query: "secret" })).toMatchObject([
      { value: "secret", score: 1 },
    ]);
    await expect((await database.store()).get(["a"], "k")).rejects.toThrow("is encrypted");
    await expect((await database.store({ key: "x".repeat(32) })).put(["a"], "k", 1)).rejects.toThrow("another key");
  });

  test("bad arguments are named", async () => {
    const store: any = await (await create()).store({ embed: () => [null as any] });
    for (const [words, method, ...args] of [
      ["list of strings", "get", "a", "k"],
      ["Each part", "put", Object.assign([], { 1: "a" }), "k", 1],
      ["A key must", "delete", [], 1],
      ["longer than", "get", [], "한".repeat(400)],
      ['no option "filters"', "search", [], { filters: {} }],
      ["must be an object", "search", [], null],
      ["whole numbers", "search", [], { limit: -1 }],
      ["A query must", "search", [], { query: 1 }],
      ["no operator", "search", [], { filter: { a: { $like: 1 } } }],
      ["takes a number", "search", [], { filter: { a: { $gt: undefined } } }],
      ["`embed` must", "put", [], "k", "text"],
    ] as [string, string, ...unknown[]][])
      await expect(store[method](...args)).rejects.toMatchObject({
        code: "invalid-input",
        message: expect.stringContaining(words),
      });
    await expect(store.put([], "k", { f() {} })).rejects.toThrow("value.f cannot be saved");
  });

  test("nodes, routers and subgraphs share it across threads", async () => {
    const graph = graphs.outer.with({ store: await (await create()).store(), checkpointer: memoryCheckpointer() });
    expect(await graph.invoke({ name: "Ann" }, { thread: "one" })).toMatchObject({ met: "" });
    expect(await graph.invoke({ name: "Ann" }, { thread: "two" })).toMatchObject({ met: "one" });
  });
});

test.each([{ key: 64 }, { key: "short" }, { key: null }, { keys: "" }, { embed: {} }, null])(
  "the options %j are refused",
  (options) => {
    expect(() => memoryStore(options as any)).toThrow(expect.objectContaining({ code: "invalid-input" }));
  },
);

test("what a class does not save is not embedded", async () => {
  class Login {
    user = "ann";
    password = "secret";
  }
  const seen: string[] = [];
  const classes = [{ name: "Login", type: Login, save: ({ user }: Login) => user, load: () => new Login() }];
  await memoryStore({ classes, embed: (texts) => (seen.push(...texts), embed(texts)) }).put([], "k", new Login());
  expect(seen).toEqual(["ann"]);
});
