import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { overwrite } from "graphc";
import { failure } from "./support.js";

const { graphs } = await buildGraphs({
  kinds: `
    const S = state({
      last: value("first"), maybe: value<string | undefined>("set"), total: sum(10), list: append<number>(),
      bag: merge({ a: 1, b: 2 }), digits: reducer((text: string, n: number) => text + n, ">"),
    }).context<{ write: Update; see?: (s: unknown) => void }>();
    type Update = { last?: string; maybe?: string | undefined; total?: number; list?: number[]; bag?: { a?: number }; digits?: number };
    export default S.graph({
      start: "a",
      nodes: { a: (s, { context }) => { context.see?.(s); return context.write; }, b: () => ({ list: [9] }) },
      edges: { a: "b", b: END },
    });`,
  initial: `
    const ring = new Set<unknown>(); ring.add(ring);
    export default state({
      deep: value({ list: [[1]], map: new Map([["k", [1]]]), date: new Date(5), bytes: new Uint8Array([1]) }),
      words: value<Record<string, number>>(Object.create(null)), ring: value(ring),
    }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });`,
});
const write = (update: unknown, input = {}) => graphs.kinds.invoke(input, { context: { write: update } });
const untouched = { last: "first", maybe: "set", total: 10, list: [9], bag: { a: 1, b: 2 }, digits: ">" };

test("each kind of field takes the input and then a write", async () => {
  const input = { last: "in", total: 1, list: [1], bag: { b: 3 }, digits: 1 };
  expect(await write({ last: "x", total: 2, list: [2, 3], bag: { a: 5 }, digits: 2 }, input)).toEqual({
    last: "x",
    maybe: "set",
    total: 13,
    list: [1, 2, 3, 9],
    bag: { a: 5, b: 3 },
    digits: ">12",
  });
});

test("a node may return nothing", async () => expect(await write(undefined)).toEqual(untouched));

test("overwrite skips the reducer, and its list is not changed by later writes", async () => {
  const list = [7];
  const update = {
    last: overwrite("x"),
    total: overwrite(1),
    list: overwrite(list),
    bag: overwrite({ a: 0 }),
    digits: overwrite(""),
  };
  expect(await write(update, { list: [1] })).toEqual({
    last: "x",
    maybe: "set",
    total: 1,
    list: [7, 9],
    bag: { a: 0 },
    digits: "",
  });
  expect(list).toEqual([7]);
});

test("undefined is a write to a value field alone", async () => {
  const update = { maybe: undefined, total: undefined, list: undefined, bag: undefined, digits: undefined };
  expect(await write(update)).toStrictEqual({ ...untouched, maybe: undefined });
});

test.each([
  [{ last: undefined }],
  [{ total: "1" }],
  [{ list: 1 }],
  [{ bag: [1] }],
  [{ total: 1, typo: 1 }],
  [null],
  [[]],
  [5],
  [new Map()],
])("the update %o is refused whole", async (update) => {
  const error = await failure(write(update));
  expect([error.code, error.node, error.state]).toEqual(["invalid-update", "a", { ...untouched, list: [] }]);
});

test("a state that was handed out never changes", async () => {
  let seen: unknown;
  const context = { write: { total: 1, list: [2], bag: { a: 7 } }, see: (s: unknown) => (seen = s) };
  await graphs.kinds.invoke({ list: [1] }, { context });
  expect(seen).toEqual({ ...untouched, list: [1] });
});

test("each run has its own copy of an initial value", async () => {
  const { deep } = await graphs.initial.invoke({});
  deep.list[0].push(2);
  deep.map.get("k").push(2);
  deep.date.setTime(6);
  deep.bytes[0] = 2;
  expect((await graphs.initial.invoke({})).deep).toEqual({
    list: [[1]],
    map: new Map([["k", [1]]]),
    date: new Date(5),
    bytes: new Uint8Array([1]),
  });
});

test("the copy keeps a missing prototype and a cycle", async () => {
  const { words, ring } = await graphs.initial.invoke({});
  expect(words.constructor).toBeUndefined();
  expect([...ring][0]).toBe(ring);
});
