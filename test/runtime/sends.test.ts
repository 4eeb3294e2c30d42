import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { logging, stepsOf } from "./support.js";

const S = logging(`items: value<number[]>([])`);
const { graphs } = await buildGraphs({
  two: `${S} export default S.graph({ start: (s) => s.items.map((n) => n % 2 ? send("odd", n) : send("even", n)),
    nodes: { odd: { each: item }, even: { each: item }, x: note, y: note }, edges: { odd: "x", even: "y", x: END, y: END } });`,
  twice: `${S} export default S.graph({ start: (s) => s.items.map((n) => send("v", n)), nodes: { v: { each: item }, w: { each: item }, z: note },
    edges: { v: (s) => s.items.map((n) => send("w", n)), w: "z", z: END } });`,
  sources: `${S} export default S.graph({ start: ["b", "a"], nodes: { a: note, b: note, w: { each: item } },
    edges: { a: () => [send("w", 9), send("w", 9)], b: () => send("w", 1), w: END } });`,
  nothing: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: (s) => s.items.length ? ["b"] : [], b: END } });`,
  payloads: `export default state({ given: value<unknown[]>([]), got: append<unknown>(), count: sum(), bag: merge<Record<string, true>>() }).graph({
    start: (s) => s.given.map((p) => send("w", p)), edges: { w: END },
    nodes: { w: { each: (p: unknown) => ({ got: [p], count: 1, bag: { [String(p)]: true as const } }) } } });`,
});

test("sends apply in the order sent, across nodes, and each edge is followed once", async () => {
  expect((await graphs.two.invoke({ items: [3, 2, 1, 4] })).log).toEqual(["odd3", "even2", "odd1", "even4", "x", "y"]);
});

test("a node that got no send from a list with some does not follow its edge", async () => {
  expect(await stepsOf(graphs.two, { items: [1] })).toEqual(["odd1", "x"]);
});

test("sends from several nodes follow the order of those nodes, and equal ones all run", async () => {
  expect(await stepsOf(graphs.sources)).toEqual(["a b", "w9 w9 w1"]);
});

test("the router of an each node runs once for all its tasks", async () => {
  expect(await stepsOf(graphs.twice, { items: [1, 2] })).toEqual(["v1 v2", "w1 w2", "z"]);
});

test("an empty list follows the edge of every node that it could have sent to, in no step", async () => {
  expect(await stepsOf(graphs.two)).toEqual(["x y"]);
  expect(await stepsOf(graphs.twice)).toEqual(["z"]);
});

test("an empty list with no such node ends the branch", async () =>
  expect(await stepsOf(graphs.nothing)).toEqual(["a"]));

test("any value is a payload", async () => {
  const given = [undefined, null, 0, "", false, [1]];
  expect((await graphs.payloads.invoke({ given })).got).toStrictEqual(given);
});

test("100,000 sends keep every write", async () => {
  const given = Array.from({ length: 100_000 }, (_, n) => n);
  const { got, count, bag } = await graphs.payloads.invoke({ given });
  expect([got.join() === given.join(), count, Object.keys(bag).length]).toEqual([true, 100_000, 100_000]);
});
