import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { logging, on, stepsOf } from "./support.js";

const S = logging(`items: value<number[]>([]), long: value(true)`) + "const join = { run: note, join: true } as const;";
const { graphs } = await buildGraphs({
  uneven: `${S} export default S.graph({ start: ["a", "b", "x"], nodes: { a: note, b: note, c: note, j: join, x: note, y: note, z: note, zz: note },
    edges: { a: "j", b: (s) => s.long ? "c" : END, c: "j", j: END, x: "y", y: "z", z: "zz", zz: END } });`,
  loop: `${S} export default S.graph({ start: "top", nodes: { top: { run: note, limit: { max: 2, else: END } }, a: note, b: note, c: note, j: join },
    edges: { top: ["a", "b"], a: "j", b: "c", c: "j", j: "top" } });`,
  nested: `${S} export default S.graph({ start: ["a", "b", "c"], nodes: { a: note, b: note, b2: note, c: note, inner: join, outer: join },
    edges: { a: "inner", b: "b2", b2: "inner", inner: "outer", c: "outer", outer: END } });`,
  nestedLoop: `${S} export default S.graph({ start: "top", nodes: { top: { run: note, limit: { max: 2, else: END } }, a: note, outer: join, z: join },
    edges: { top: ["outer", "a", "z"], a: "z", z: "outer", outer: "top" } });`,
  fan: `${S} export default S.graph({ start: ["a", "b"], nodes: { a: note, b: note, w: { each: item }, j: join },
    edges: { a: "j", b: (s) => s.items.map((n) => send("w", n)), w: "j", j: END } });`,
  roundabout: `${S} export default S.graph({ start: ["a", "b"], edges: { a: "j", b: "c", c: END, d: "d", j: END },
    nodes: { a: note, b: note, c: { run: note, onError: "e" }, e: () => goto("d"), d: { run: note, limit: { max: 1, else: "j" } }, j: join } });`,
});

test("a join waits for a longer branch, and not for one that cannot reach it", async () => {
  expect(await stepsOf(graphs.uneven)).toEqual(["a b x", "c y", "j z", "zz"]);
});

test("a skipped branch does not hold it back", async () => {
  expect(await stepsOf(graphs.uneven, { long: false })).toEqual(["a b x", "j y", "z", "zz"]);
});

test("in a loop it runs once a lap", async () => {
  expect(await stepsOf(graphs.loop)).toEqual(["top", "a b", "c", "j", "top", "a b", "c", "j"]);
});

test("an outer join waits for an inner one", async () => {
  expect(await stepsOf(graphs.nested)).toEqual(["a b c", "b2", "inner", "outer"]);
});

test("joins that can reach each other go in reverse postorder", async () => {
  expect(await stepsOf(graphs.nestedLoop)).toEqual(["top", "a", "z", "outer", "top", "a", "z", "outer"]);
});

test("it waits for a fan-out, and runs once after an empty one", async () => {
  expect(await stepsOf(graphs.fan, { items: [1, 2] })).toEqual(["a b", "w1 w2", "j"]);
  expect(await stepsOf(graphs.fan)).toEqual(["a b", "j"]);
});

test("it waits for what can arrive by onError, goto and else", async () => {
  const { log } = await graphs.roundabout.invoke(
    {},
    on((run) => run.node === "c" && Promise.reject(new Error("boom"))),
  );
  expect(log).toEqual(["a", "b", "d", "j"]);
});
